import type { InputOf } from '@/lib/server/runtime'

export type ScheduleScope = { agent: string } | { missionId: string }

const SHOWN = 10

/** What a mission's or an agent's page reads of its schedules, on the server and then live. */
export function briefListOf(scope: ScheduleScope): InputOf<'listSchedules'> {
  return { ...scope, sort: 'trouble', limit: SHOWN }
}
