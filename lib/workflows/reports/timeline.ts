import { groupBy, minBy, sumBy, unionBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import { loadConditions } from '@/lib/subjects/schedules/conditions'
import { endOf, resumesAt } from '@/lib/subjects/schedules/forecast'
import { selectStretches } from '@/lib/subjects/schedules/forecast-sql'
import { listSchedules } from '@/lib/subjects/schedules/list'
import type { ScheduleRow } from '@/lib/subjects/schedules/row'
import { loadDaysOffForSlots } from '@/lib/subjects/schedules/slots'
import { loadFreezes } from '@/lib/subjects/workspace/freeze-history'
import { type Period, periodOf, viewPeriod } from './period'
import { forecasterOf, loadUpstreams } from './timeline-followers'
import { pastTallies, toMarks } from './timeline-marks'
import type { Band, Timeline, TimelineQuery } from './timeline-schemas'
import { type Pause, type RunCell, selectPauses, selectRunCells, selectRunsBefore } from './timeline-sql'

/**
 * The runs that the rows of one timeline page share. Each schedule gets enough for a week of hourly runs, and the
 * busier ones share what is left.
 */
const MAX_TIMELINE_RUNS = 5000
const RUNS_FOR_EACH = 200
const MAX_PERIODS = 100

export async function getTimeline(studio: Studio, actor: Actor, query: TimelineQuery): Promise<Timeline> {
  const { db, clock } = studio
  const { span, day, at, timezone, ...filter } = query
  const now = clock.now()
  const period = periodOf({ span, day, at, timezone }, now)
  const { items, nextCursor, total } = await listSchedules(studio, actor, { ...filter, sort: 'trouble' })
  const ids = items.map(({ id }) => id)
  const schedules = await db.schedule.findMany({ where: { id: { in: ids } }, omit: { input: true } })
  const upstreams = await loadUpstreams(db, actor, schedules)
  const conditions = await loadConditions(
    studio,
    db,
    unionBy(schedules, upstreams, ({ id }) => id),
    now,
  )
  const comingOf = forecasterOf(upstreams, conditions, period, now)
  const past = await readPast(db, ids, period)
  const pauses = await selectPauses(db, ids, period.to, MAX_PERIODS)
  const stretches = await selectStretches(db, [
    ...[...past.values()].flatMap(({ cells }) => cells.flatMap(({ isStretch, runId }) => (isStretch ? runId : []))),
    ...(await selectRunsBefore(db, ids, period.from)).map(({ id }) => id),
  ])
  const pastDaysOff = await loadDaysOffForSlots(db, stretches)
  const freezes = await loadFreezes(db, [actor.workspaceId], period.from, period.to)
  const frozen = (freezes.get(actor.workspaceId) ?? []).flatMap(({ frozenAt, frozenUntil, freezeNote }) =>
    band('frozen', { from: frozenAt, to: frozenUntil, note: freezeNote }, period),
  )

  return {
    ...viewPeriod(period),
    nextCursor,
    total,
    items: items.map(({ id, name, description, timezone, state }) => {
      const schedule = schedules.find((row) => row.id === id) as ScheduleRow
      const { cells = [], unreadBefore } = past.get(id) ?? {}
      const own = ({ scheduleId }: { scheduleId: string }): boolean => scheduleId === id
      // A pause's period has no end yet while it lasts, or when the next period begins after this timeline's end.
      const pauseEnd = schedule.updatedAt < period.to ? (resumesAt(schedule) ?? endOf(schedule)) : null
      const tallies = [...pastTallies(cells, stretches.filter(own), pastDaysOff, period), ...comingOf(schedule)]
      const outages = stretches.filter(own).filter(({ reason }) => reason === 'missed')
      return {
        ...{ id, name, description, timezone, state },
        marks: toMarks(tallies, period, actor.locale),
        bands: [
          ...frozen,
          ...pauses.filter(own).flatMap((pause) => band('paused', { ...pause, to: pause.to ?? pauseEnd }, period)),
          ...outages.flatMap((run) =>
            band('missed', { from: run.scheduledFor, to: run.missedThrough, note: null }, period),
          ),
          ...(unreadBefore ? band('unread', { from: period.from, to: unreadBefore, note: null }, period) : []),
        ],
      }
    }),
  }
}

interface Past {
  cells: RunCell[]
  unreadBefore?: Date
}

async function readPast(db: Db, ids: string[], period: Period): Promise<Map<string, Past>> {
  const countOf = (cells: RunCell[]): number => sumBy(cells, ({ count }) => count)
  async function read(scheduleIds: string[], limit: number): Promise<[string, Past][]> {
    const all = await selectRunCells(db, scheduleIds, period, limit + 1)
    return Object.entries(groupBy(all, ({ scheduleId }) => scheduleId)).map(([id, cells]) => {
      const oldest = minBy(cells, ({ atMs }) => atMs) as RunCell
      return [id, { cells, unreadBefore: countOf(cells) > limit ? new Date(oldest.atMs) : undefined }]
    })
  }
  const first = await read(ids, RUNS_FOR_EACH)
  const busy = first.filter(([, { unreadBefore }]) => unreadBefore).map(([id]) => id)
  const spare = MAX_TIMELINE_RUNS - sumBy(first, ([, { cells }]) => countOf(cells))
  const share = Math.floor(spare / busy.length)
  return new Map(busy.length > 0 && share > RUNS_FOR_EACH ? [...first, ...(await read(busy, share))] : first)
}

/** The part of a stretch that falls in the period, if any. */
function band(kind: Band['kind'], { from, to, note }: Omit<Pause, 'scheduleId'>, period: Period): Band[] {
  const start = from > period.from ? from : period.from
  const end = to && to < period.to ? to : period.to
  return start < end ? [{ kind, from: start.toISOString(), to: end.toISOString(), note }] : []
}
