import { groupBy, minBy, sumBy } from 'es-toolkit'
import { type DaysOff, isDayOff, loadDaysOff } from '@/lib/calendars/days-off'
import type { Actor } from '@/lib/core/actor'
import { say } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import type { Db, Schedule } from '@/lib/db/client'
import { type RunCell, type Stretch, selectMissedStretches, selectPauses, selectRunCells } from '@/lib/db/sql/reports'
import { listSchedules } from '@/lib/schedules/list'
import { type Freeze, fellInFreeze } from '@/lib/workspace/freeze'
import { cellOf, type Period, periodOf, slotsIn, viewPeriod } from './period'
import type { Band, Mark, Timeline, TimelineQuery } from './schemas'

/** What the rows of one answer share. Each gets an hourly schedule's week, and the busy ones what the others leave. */
export const MAX_TIMELINE_RUNS = 5000
const RUNS_FOR_EACH = 200
const MAX_PERIODS = 100

export async function getTimeline(studio: Studio, actor: Actor, query: TimelineQuery): Promise<Timeline> {
  const { db, clock } = studio
  const { span, day, timezone, ...filter } = query
  const now = clock.now()
  const period = periodOf({ span, day, timezone }, now)
  const { items, nextCursor, total } = await listSchedules(studio, actor, { ...filter, sort: 'trouble' })
  const ids = items.map(({ id }) => id)
  const schedules = await db.schedule.findMany({ where: { id: { in: ids } } })
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } })
  const daysOff = await loadDaysOff(db, schedules)
  const past = await readPast(db, ids, period)
  const pauses = await selectPauses(db, ids, period.to, MAX_PERIODS)
  const missedIds = [...past.values()].flatMap(({ cells }) => cells.flatMap(({ stretchId }) => stretchId ?? []))
  const missed = await selectMissedStretches(db, ids, missedIds, period.from)
  const { frozenAt, frozenUntil, freezeNote } = workspace
  const frozen = frozenAt ? band('frozen', { from: frozenAt, to: frozenUntil, note: freezeNote }, period) : []

  return {
    ...viewPeriod(period),
    nextCursor,
    total,
    items: items.map(({ id, name, description, timezone, state }) => {
      const schedule = schedules.find((row) => row.id === id) as Schedule
      const { cells = [], unreadBefore } = past.get(id) ?? {}
      const own = ({ scheduleId }: Stretch): boolean => scheduleId === id
      const resumesAt = schedule.pausedUntil && !schedule.withdrawnAt ? schedule.pausedUntil : null
      // A pause's period has no end yet while it lasts, or when the next period begins after this timeline's end.
      const pauseEnd = schedule.updatedAt < period.to ? resumesAt : null
      const comingFrom = state === 'active' ? Number(now) + 1 : resumesAt && Math.max(Number(resumesAt), Number(now))
      return {
        ...{ id, name, description, timezone, state },
        marks: [
          ...cells.map((cell) => pastMark(cell, actor)).sort((a, b) => a.at.localeCompare(b.at)),
          ...(comingFrom ? comingMarks(schedule, comingFrom, period, daysOff, workspace) : []),
        ],
        bands: [
          ...frozen,
          ...pauses.filter(own).flatMap((pause) => band('paused', { ...pause, to: pause.to ?? pauseEnd }, period)),
          ...missed.filter(own).flatMap((stretch) => band('missed', stretch, period)),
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

function pastMark({ atMs, state, reason, count, runId }: RunCell, { locale }: Actor): Mark {
  const note = reason && say(locale, `reasons.label.${reason}`)
  return { at: new Date(atMs).toISOString(), kind: state, reason, note, count, runId }
}

function comingMarks(schedule: Schedule, fromMs: number, period: Period, daysOff: DaysOff, freeze: Freeze): Mark[] {
  const coming = slotsIn(period, schedule).filter((slot) => slot >= fromMs)
  return Object.values(groupBy(coming, (slot) => cellOf(period, slot))).map((slots) => {
    const first = new Date(slots[0] as number)
    const reason = fellInFreeze(freeze, first) ? 'frozen' : isDayOff(daysOff, schedule, first) ? 'excluded' : null
    const kind = reason ? 'will_skip' : 'coming'
    return { at: first.toISOString(), kind, reason, note: null, count: slots.length, runId: null }
  })
}

/** The part of a stretch that falls in the period, if any. */
function band(kind: Band['kind'], { from, to, note }: Omit<Stretch, 'scheduleId'>, period: Period): Band[] {
  const start = from > period.from ? from : period.from
  const end = to && to < period.to ? to : period.to
  return start < end ? [{ kind, from: start.toISOString(), to: end.toISOString(), note }] : []
}
