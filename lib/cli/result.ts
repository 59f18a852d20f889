import { validate as isUuid } from 'uuid'
import { OperatorError } from '@/lib/base/operator-error'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import { type ApiOptions, type Call, connect, ifFound } from './api-client'
import { findSchedule } from './find-schedule'
import { follow, RUN_DID_NOT_SUCCEED, resultLines, stateOf } from './follow'
import { print, tell } from './output'
import { wallTime } from './text'

const RUN_HAS_NOT_ENDED = 4

/** Standard output gets the agent's text alone, so that it can go to a file. */
export async function result(
  target: string,
  name: string | undefined,
  options: ApiOptions & { wait?: boolean },
): Promise<void> {
  const call = connect(options)
  const found = await findRun(call, target.trim(), name)
  const run = options.wait && !isFinal(found.state) ? await follow(call, found.id) : found
  const lines = resultLines(run)
  tell(`Run ${run.id}, due ${wallTime(run.dueAt, run.timezone ?? 'UTC')}, ${stateOf(run)}`)
  if (options.json || lines.length > 0) print(options, run, lines)
  else tell(isFinal(run.state) ? 'It has no result.' : 'It has not ended. Add --wait to follow it.')
  if (run.state !== 'succeeded') process.exitCode = isFinal(run.state) ? RUN_DID_NOT_SUCCEED : RUN_HAS_NOT_ENDED
}

async function findRun(call: Call, target: string, name: string | undefined): Promise<RunDetail> {
  const run = isUuid(target) ? await ifFound(call('getRun', { id: target })) : null
  if (run) return run
  const results = await ifFound(call('listResults', { id: await findSchedule(call, target, name), limit: 1 }))
  if (!results) throw new OperatorError(`No run or schedule with the id ${target} is visible to this key.`)
  const [latest] = results.items
  if (!latest) throw new OperatorError('This schedule has no result yet. "studio runs" says how its runs ended.')
  return call('getRun', { id: latest.runId })
}
