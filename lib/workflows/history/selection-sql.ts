import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { RunReason, RunState } from '@/lib/subjects/runs/states'

/** A filter on runs, with its names looked up and the reader's rights worked out. */
export interface RunSelection {
  workspaceId: string
  /** A member sees the runs of these missions, and those that they asked for. Null for one who sees all. */
  member: { userId: string | null; missionIds: string[] } | null
  agentId?: string
  missionId?: string
  scheduleId?: string
  /** A run must match every one of these. */
  outcomes: RunOutcome[]
  started?: boolean
  /** Only these, which a search has found. */
  ids?: string[]
  /** Only runs whose schedule's next slot has come by then. */
  nextDueBy?: Date
  from?: Date
  to?: Date
}

export interface RunOutcome {
  states?: readonly RunState[]
  reason?: RunReason
  /** Any of these. */
  reasons?: readonly RunReason[]
  origin?: 'schedule' | 'manual'
}

/** A job that reported its usage has started, even if Studio never heard the answer to its start. */
export const HAS_STARTED = Prisma.sql`(num_nonnulls("startedAt", tokens, cost, "usageCost") > 0)`

export function allOf(...conditions: (Prisma.Sql | false | null | undefined | '')[]): Prisma.Sql {
  const given = conditions.filter(Boolean)
  return given.length > 0 ? Prisma.join(given, ' AND ') : Prisma.sql`true`
}

/** The condition on state, reason and origin, for runs, deltas or tallies. Planned runs match only if asked for. */
export function outcomeSql({ outcomes }: RunSelection): Prisma.Sql {
  return allOf(
    !outcomes.some(({ states }) => states) && Prisma.sql`state <> 'planned'`,
    ...outcomes.flatMap(({ states, reason, reasons, origin }) => [
      // Unlike ANY, a list of one is an equality, which lets an index give the order.
      states && Prisma.sql`state IN (${Prisma.join(states.map((state) => Prisma.sql`${state}::"RunState"`))})`,
      reason && Prisma.sql`reason = ${reason}`,
      reasons && Prisma.sql`reason IN (${Prisma.join(reasons)})`,
      origin && Prisma.sql`origin = ${origin}::"RunOrigin"`,
    ]),
  )
}

/** The condition for runs or deltas that covers all of the selection except its period and the reader's rights. */
export function matchSql(selection: RunSelection): Prisma.Sql {
  const { workspaceId, agentId, scheduleId, missionId, outcomes, started } = selection
  const hasOutcomeIndex = outcomes.some(({ states, reason, origin }) => states || reason || origin === 'manual')
  const hasOwnIndex = (agentId || scheduleId || missionId) && !hasOutcomeIndex
  const inWorkspace = Prisma.sql`"workspaceId" = ${workspaceId}::uuid`
  return allOf(
    // IS TRUE keeps PostgreSQL off the workspace's index, which it would scan in full for an agent with no recent runs.
    hasOwnIndex ? Prisma.sql`(${inWorkspace}) IS TRUE` : inWorkspace,
    agentId && Prisma.sql`"agentId" = ${agentId}::uuid`,
    scheduleId && Prisma.sql`"scheduleId" = ${scheduleId}::uuid`,
    missionId && Prisma.sql`"missionId" = ${missionId}::uuid`,
    outcomeSql(selection),
    started && HAS_STARTED,
  )
}

export function inOwnMissionsSql({ member }: RunSelection): Prisma.Sql {
  return allOf(member && anyOf('missionId', member.missionIds))
}

export function askedForSql({ member }: RunSelection): Prisma.Sql {
  return member ? Prisma.sql`(origin = 'manual' AND "actorId" = ${member.userId})` : Prisma.sql`false`
}

/** The whole selection as a condition on runs. A stretch of skipped slots matches any period that it overlaps. */
export function selectionSql(selection: RunSelection): Prisma.Sql {
  const { member, nextDueBy, from, to, ids } = selection
  return allOf(
    matchSql(selection),
    member && Prisma.sql`(${inOwnMissionsSql(selection)} OR ${askedForSql(selection)})`,
    ids && anyOf('id', ids),
    nextDueBy && Prisma.sql`"nextDueAt" <= ${nextDueBy}`,
    from && Prisma.sql`coalesce("missedThrough", "dueAt") >= ${from}`,
    to && Prisma.sql`"dueAt" <= ${to}`,
  )
}

/** No selected run was due before this: the start of the period, or of the earliest stretch that reaches into it. */
export async function selectReach(tx: Tx, { workspaceId, from }: RunSelection): Promise<Date | undefined> {
  if (!from) return undefined
  const [{ reach }] = await tx.$queryRaw<[{ reach: Date }]>`
    SELECT least(min("scheduledFor"), ${from}) AS reach FROM runs
    WHERE "workspaceId" = ${workspaceId}::uuid AND "missedThrough" >= ${from}`
  return reach
}

/** Adds to `selectionSql` a lower bound that an index can use. */
export async function boundedSelectionSql(tx: Tx, selection: RunSelection): Promise<Prisma.Sql> {
  const reach = await selectReach(tx, selection)
  return allOf(selectionSql(selection), reach && Prisma.sql`"dueAt" >= ${reach}`)
}

export async function countRuns(tx: Tx, selection: RunSelection): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int AS count FROM runs WHERE ${await boundedSelectionSql(tx, selection)}`
  return count
}
