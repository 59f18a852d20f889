import { pick, pickBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import type { MissionView } from '@/lib/subjects/missions/schemas'
import type { RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { partOf, present } from './present'

// What an assistant is shown of each subject: less than a page needs, since every field costs it tokens.

export const TIMING = ['cron', 'every', 'at', 'after', 'timezone'] as const
export const CALENDAR = ['startsAt', 'endsAt', 'calendarIds', 'onDayOff'] as const
export const POLICIES = ['overlap', 'missed', 'retry', 'pauseAfterFailures', 'includePreviousResult'] as const

const SCHEDULE = ['id', 'name', 'agent', 'missionId', 'missionName', 'state', 'pauseReason', 'nextRunAt'] as const

const RUN = [
  ...(['id', 'agent', 'scheduleId', 'scheduleName', 'origin', 'state', 'reason', 'slotCount'] as const),
  ...(['dueAt', 'startedAt', 'finishedAt', 'tokens', 'cost', 'unpricedTokens', 'nothingNew'] as const),
  ...(['causeRunId', 'stoppedBy'] as const),
]

export function showPage<Item>(show: (item: Item) => JsonObject) {
  return ({ items, ...rest }: { items: Item[] }): JsonObject => ({ ...rest, items: items.map(show) })
}

export function showAgent(agent: AgentView): JsonObject {
  return present(agent, ['name', 'kind', 'schedulable', 'reason', 'enabled', 'hasForm'], ['displayName', 'description'])
}

export function showMission(mission: MissionView): JsonObject {
  return pick(mission, ['id', 'name', 'description', 'mine', 'scheduleCount'])
}

export function showSchedule(schedule: ScheduleView): JsonObject & { untrusted: JsonObject } {
  const { pause, trouble, nextSkip } = schedule
  const sentences = { pause: pause?.message, trouble: trouble?.message, nextSkip: nextSkip?.message }
  return {
    ...present({ ...schedule, ...sentences }, [...SCHEDULE, 'description'], ['pause', 'trouble', 'nextSkip']),
    ...pickBy(pick(schedule, TIMING), Boolean),
    ...(pause && { pausedUntil: pause.until }),
  }
}

export function showWholeSchedule(schedule: ScheduleView): JsonObject {
  const brief = showSchedule(schedule)
  const more = present(schedule, [...CALENDAR, ...POLICIES, 'source', 'recentRuns', 'blocked'], ['input'])
  return { ...brief, ...more, untrusted: { ...brief.untrusted, ...more.untrusted } }
}

export function showRun(run: RunView): JsonObject & { untrusted: JsonObject } {
  const waitsForPerson = run.state === 'pending_approval' || run.requests.length > 0
  const excerpt = run.excerpt && run.excerpt.before + run.excerpt.match + run.excerpt.after
  return { waitsForPerson, ...present({ ...run, excerpt }, RUN, excerpt ? ['message', 'excerpt'] : ['message']) }
}

export function showRunWithResult(run: RunDetail, { offset }: { offset: number }): JsonObject {
  const { untrusted, ...facts } = showRun(run)
  const { part, nextOffset } = partOf(run.result ?? '', offset)
  return { ...facts, nextOffset, untrusted: { ...untrusted, result: run.result === null ? null : part } }
}
