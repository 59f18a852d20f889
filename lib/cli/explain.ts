import { compact } from 'es-toolkit'
import { oneLine } from '@/lib/base/one-line'
import type { Explanation } from '@/lib/subjects/schedules/schemas'
import { type ApiOptions, type Call, connect, ifFound } from './api-client'
import { findSchedule } from './find-schedule'
import { print } from './output'
import { wallTime } from './text'

export async function explain(
  target: string,
  name: string | undefined,
  options: ApiOptions & { at?: string },
): Promise<void> {
  const call = connect(options)
  const id = await findSchedule(call, target, name)
  const { at } = options
  const explanation = await (at === undefined ? explainLatestSlot(call, id) : call('explainSchedule', { id, at }))
  // A deleted schedule can be explained, but no longer read.
  const schedule = await ifFound(call('getSchedule', { id }))
  const label = schedule ? `${schedule.agent}/${schedule.name}` : id
  print(options, explanation, describe(explanation, label, schedule?.timezone ?? 'UTC'))
}

async function explainLatestSlot(call: Call, id: string): Promise<Explanation> {
  const present = await call('explainSchedule', { id, at: new Date().toISOString() })
  if (present.isSlot || !present.previousSlot) return present
  return call('explainSchedule', { id, at: present.previousSlot })
}

function describe(explanation: Explanation, label: string, timezone: string): string[] {
  const { at, outcome, message, runId, runState, causeRunId, previousSlot, nextSlot } = explanation
  return compact([
    `${label} at ${wallTime(at, timezone)}: ${outcome}`,
    message,
    runId && `Run: ${runId} (${runState})`,
    causeRunId && `It gave way to run: ${causeRunId}`,
    previousSlot && `Slot before: ${wallTime(previousSlot, timezone)}`,
    nextSlot && `Slot after: ${wallTime(nextSlot, timezone)}`,
  ]).map(oneLine)
}
