import { Prisma, type Tx } from '@/lib/db/client'
import { columnList } from '@/lib/db/rows'
import type { Timing } from '@/lib/timing/timing'
import { RHYTHM_COLUMNS, type Rhythm } from './slots'

/**
 * Makes edits of what follows what wait for each other, whatever their agents, so that two cannot each add half of a
 * cycle. Take it after the agent's lock, and lock no agent afterwards.
 */
export async function lockChains(tx: Tx, workspaceId: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`chains ${workspaceId}`}, 0))`
}

/** `chain` holds each of the schedules as `origin`, beside itself and every schedule above it. */
function chainsFrom(ids: string[]): Prisma.Sql {
  return Prisma.sql`WITH RECURSIVE chain (origin, id) AS (
    SELECT id, id FROM unnest(${ids}::uuid[]) AS id
    UNION SELECT origin, after FROM chain JOIN schedules USING (id) WHERE after IS NOT NULL)`
}

/** Whether a schedule is another one, or follows it through any number of others. */
export async function leadsTo(tx: Tx, id: string, otherId: string): Promise<boolean> {
  const [{ found }] = await tx.$queryRaw<[{ found: boolean }]>`
    ${chainsFrom([id])} SELECT EXISTS (SELECT FROM chain WHERE id = ${otherId}::uuid) AS found`
  return found
}

/** These schedules and those above them. */
export async function selectChainIds(tx: Tx, ids: string[], limit: number): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`${chainsFrom(ids)} SELECT DISTINCT id FROM chain LIMIT ${limit}`
  return rows.map(({ id }) => id)
}

/** By the id of each schedule that these follow, the rhythm of the first of its chain, unless that one has ended. */
export async function loadChainHeads(tx: Tx, timings: Timing[]): Promise<Map<string, Rhythm>> {
  const ids = timings.flatMap(({ after }) => after ?? [])
  if (ids.length === 0) return new Map()
  const heads = await tx.$queryRaw<(Rhythm & { origin: string })[]>`
    ${chainsFrom(ids)} SELECT origin, ${columnList(RHYTHM_COLUMNS)} FROM chain JOIN schedules USING (id)
    WHERE after IS NULL AND state <> 'ended'`
  return new Map(heads.map(({ origin, ...rhythm }) => [origin, rhythm]))
}

/**
 * Whether the schedule `s` may read the one that it follows. It may if both are in one mission, if an admin declared
 * it, or if the owner who last saved or resumed it can read the other now.
 */
export const MAY_READ_UPSTREAM = Prisma.sql`(SELECT s.declared OR upstream."missionId" = s."missionId"
    OR EXISTS (SELECT FROM mission_owners WHERE "missionId" = upstream."missionId" AND "userId" = s."actorId")
    OR EXISTS (SELECT FROM members WHERE "workspaceId" = s."workspaceId" AND "userId" = s."actorId" AND role <> 'member')
  FROM schedules upstream WHERE upstream.id = s.after)`

export interface FollowerFacts {
  id: string
  mayRead: boolean | null
  /** How many of its scheduled runs are waiting or under way. */
  unfinished: number
  /** The slots of its latest runs. */
  slotsMs: number[]
}

export function selectFollowerFacts(tx: Tx, ids: string[], slotsSince: Date): Promise<FollowerFacts[]> {
  return tx.$queryRaw`
    SELECT s.id, ${MAY_READ_UPSTREAM} AS "mayRead",
      (SELECT count(*)::int FROM runs WHERE open AND "scheduleId" = s.id AND origin = 'schedule') AS unfinished,
      (SELECT coalesce(json_agg(round(date_part('epoch', "scheduledFor") * 1000)), '[]') FROM runs
        WHERE "scheduleId" = s.id AND "scheduledFor" >= ${slotsSince}) AS "slotsMs"
    FROM schedules s WHERE s.id = ANY(${ids}::uuid[])`
}
