import { PrismaPg } from '@prisma/adapter-pg'
import { range, sumBy } from 'es-toolkit'
import type pg from 'pg'
import { v7 as newId } from 'uuid'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { nextRun } from '@/lib/cron/next'
import { PrismaClient } from '@/lib/db/client'
import { lockIndex, selectPending } from '@/lib/workflows/history/search/index-sql'
import { indexQueued } from '@/lib/workflows/history/search/indexing'
import { moveDeltasWithin } from '@/lib/workflows/history/tally-sql'
import * as sql from './seed-sql'

const RUNS_PER_BATCH = 50_000
const INDEXED_AT_ONCE = { runs: 1000, bytes: 2 ** 20 }
const SCHEDULES_PER_AGENT = 10
const SCHEDULES_PER_MISSION = 50
const ZONES = ['UTC', 'Europe/Paris', 'America/New_York', 'Asia/Kolkata', 'Asia/Tokyo', 'America/Los_Angeles']
const TOPICS = ['Support', 'Sales', 'Billing', 'Security', 'Release', 'Inventory', 'Hiring', 'Press', 'Uptime']
const TASKS = ['digest', 'triage', 'forecast', 'reconciliation', 'review', 'sweep', 'report']
const LONG_TAIL = ' for the regional offices, their subsidiaries and all partners under the consolidated agreement'

/** Each rhythm takes the schedules whose draw is below its `share` and above the one before. */
const RHYTHMS = [
  { share: 0.001, everyMs: MINUTE, cron: (): string => '* * * * *' },
  { share: 0.006, everyMs: 5 * MINUTE, cron: (): string => '*/5 * * * *' },
  { share: 0.026, everyMs: 15 * MINUTE, cron: (): string => '*/15 * * * *' },
  { share: 0.126, everyMs: HOUR, cron: (minute: number): string => `${minute} * * * *` },
  { share: 0.78, everyMs: DAY, cron: (minute: number, hour: number): string => `${minute} ${hour} * * *` },
  { share: 1, everyMs: 7 * DAY, cron: (minute: number, hour: number): string => `${minute} ${hour} * * MON` },
]

export interface Size {
  schedules: number
  runs: number
  /** Every schedule runs each minute, in place of the usual mix. */
  everyMinute?: boolean
}

/** Missions and agents come busiest first. */
export interface Seeded {
  missionIds: string[]
  agentSlugs: string[]
  scheduleIds: string[]
}

interface Cadence {
  /** The schedule's latest slot. */
  lastMs: number
  everyMs: number
}

/**
 * Fills a workspace with agents, missions owned by its admins, schedules, their past runs with the tallies and the
 * search index, and an audit log. A few agents, missions and schedules make most of the runs. No schedule falls due for a day, and no
 * agent has an address.
 */
export async function seedHistory(pool: pg.Pool, workspaceId: string, size: Size, now = new Date()): Promise<Seeded> {
  const agents = range(Math.ceil(size.schedules / SCHEDULES_PER_AGENT)).map((index) => ({
    id: newId(),
    slug: `history-${index}`,
    name: nameOf(index, 'agent'),
  }))
  const missions = range(Math.ceil(size.schedules / SCHEDULES_PER_MISSION)).map((index) => ({
    id: newId(),
    name: nameOf(index, 'team'),
  }))
  const schedules = range(size.schedules).map((index) => ({
    id: newId(),
    name: nameOf(index, pick(TASKS, draw(index, 2))),
    agentId: pick(agents, draw(index, 3) ** 3).id,
    missionId: pick(missions, draw(index, 5) ** 3).id,
    luck: draw(index, 7),
    ...timingOf(index, size.everyMinute ? 0 : draw(index, 13), now),
  }))
  const span = spanOf(schedules, size.runs, now)
  const since = later(now, -span)
  const query = (text: string, ...values: unknown[]): Promise<unknown> => pool.query(text, [workspaceId, ...values])

  const db = new PrismaClient({ adapter: new PrismaPg(pool) })
  const schedulesJson = JSON.stringify(schedules)
  await query(sql.INSERT_AGENTS, JSON.stringify(agents), since)
  await query(sql.INSERT_MISSIONS, JSON.stringify(missions), since)
  await query(sql.INSERT_SCHEDULES, schedulesJson, since, now)
  const batches = Math.ceil(size.runs / RUNS_PER_BATCH)
  const edge = (batch: number): number => since.getTime() + Math.round((span * batch) / batches)
  await withoutRunIndexes(pool, async () => {
    // The oldest go first, so that rows lie in the table as the engine would have left them.
    for (const batch of range(batches)) {
      const surplus = batch === 0 ? countSince(schedules, edge(0)) - size.runs : 0
      await query(sql.INSERT_RUNS, schedulesJson, edge(batch), edge(batch + 1), surplus, now)
      await db.$transaction(
        async (tx) => {
          await tx.$executeRawUnsafe(sql.BULK_SETTINGS)
          while (await moveDeltasWithin(tx, size.runs));
        },
        { timeout: HOUR },
      )
      await pool.query('VACUUM run_deltas')
      await pool.query('CHECKPOINT')
    }
  })
  await pool.query('ANALYZE runs, schedules')
  await indexAll(pool, db)
  await query(sql.INSERT_TOKEN_DAYS)
  await query(sql.INSERT_AUDIT)
  await pool.query('VACUUM (ANALYZE)')
  return {
    missionIds: missions.map(({ id }) => id),
    agentSlugs: agents.map(({ slug }) => slug),
    scheduleIds: schedules.map(({ id }) => id),
  }
}

async function indexAll(pool: pg.Pool, db: PrismaClient): Promise<void> {
  for (let batches = 1; (await selectPending(db)).queued; batches++) {
    await db.$transaction(
      async (tx) => {
        await lockIndex(tx)
        await indexQueued(tx, INDEXED_AT_ONCE)
      },
      { timeout: HOUR },
    )
    if ((batches * INDEXED_AT_ONCE.runs) % RUNS_PER_BATCH > 0) continue
    await pool.query('VACUUM search_queue')
    await pool.query('CHECKPOINT')
  }
}

/** Building each index and checking each foreign key once is several times faster than doing so for every row. */
async function withoutRunIndexes(pool: pg.Pool, load: () => Promise<void>): Promise<void> {
  const { rows } = await pool.query<{ remove: string; restore: string }>(sql.SELECT_RUN_INDEXES)
  for (const { remove } of rows) await pool.query(remove)
  await load()
  for (const { restore } of rows) await pool.query(`${sql.BULK_SETTINGS}; ${restore}`)
}

/** A repeatable number in [0, 1). Each prime gives an evenly spread sequence, unrelated to the others. */
function draw(index: number, prime: number): number {
  return ((index + 1) * Math.sqrt(prime)) % 1
}

function pick<Item>(items: Item[], share: number): Item {
  return items[Math.floor(share * items.length)] as Item
}

function nameOf(index: number, kind: string): string {
  return `${pick(TOPICS, draw(index, 11))} ${kind} ${index + 1}${index % 13 === 5 ? LONG_TAIL : ''}`
}

function timingOf(
  index: number,
  rhythmDraw: number,
  now: Date,
): Cadence & { cron: string; timezone: string; nextSlotAt: Date | null } {
  const { everyMs, cron } = RHYTHMS.find(({ share }) => rhythmDraw < share) as (typeof RHYTHMS)[number]
  const minute = draw(index, 17) < 0.7 ? 0 : Math.floor(draw(index, 19) * 60)
  const hour = draw(index, 23) < 0.4 ? 9 : Math.floor(draw(index, 29) * 24)
  const timing = { cron: cron(minute, hour), timezone: pick(ZONES, draw(index, 31) ** 2) }
  const lastMs = Number(nextRun(timing, now)) - everyMs
  return { ...timing, everyMs, lastMs, nextSlotAt: nextRun(timing, later(now, DAY)) }
}

function countSince(schedules: Cadence[], sinceMs: number): number {
  return sumBy(schedules, ({ lastMs, everyMs }) => Math.max(0, Math.floor((lastMs - sinceMs) / everyMs) + 1))
}

/** How far back the schedules must go to have made this many runs. */
function spanOf(schedules: Cadence[], runs: number, now: Date): number {
  let span = HOUR
  while (schedules.length > 0 && countSince(schedules, now.getTime() - span) < runs) span = Math.ceil(span * 1.01)
  return span
}
