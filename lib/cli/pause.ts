import { compact } from 'es-toolkit'
import { oneLine } from '@/lib/base/one-line'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type ApiOptions, connect } from './api-client'
import { findSchedule } from './find-schedule'
import { print } from './output'
import { wallTime } from './text'

interface PauseOptions extends ApiOptions {
  note?: string
  until?: string
}

export async function pause(target: string, name: string | undefined, options: PauseOptions): Promise<void> {
  const call = connect(options)
  const { note, until } = options
  const schedule = await call('pauseSchedule', { id: await findSchedule(call, target, name), note, until })
  print(options, schedule, describe(schedule))
}

export async function resume(target: string, name: string | undefined, options: ApiOptions): Promise<void> {
  const call = connect(options)
  const schedule = await call('resumeSchedule', { id: await findSchedule(call, target, name) })
  print(options, schedule, describe(schedule))
}

/** Says how the schedule now stands, which is not always as asked: a pause that Studio made keeps its own terms. */
function describe({ agent, name, state, pause, timezone, nextRunAt, nextSkip }: ScheduleView): string[] {
  const until = pause?.until ? ` until ${wallTime(pause.until, pause.untilZone ?? timezone)}` : ''
  return compact([
    `${agent}/${name} is ${state}${until}.`,
    pause?.message,
    nextSkip?.message,
    nextRunAt && `Next run: ${wallTime(nextRunAt, timezone)}`,
  ]).map(oneLine)
}
