import { Prisma } from '@/lib/db/client'

// Each of these reads a run or a delta.

/** A job's total covers the whole job, so its usage counts only where it gave none. */
export const COST = Prisma.sql`coalesce(cost, "usageCost")`

/** Whether `COST` is the whole of its cost. */
export const IS_PRICED = Prisma.sql`(cost IS NOT NULL OR ("usageCost" IS NOT NULL AND "unpricedTokens" = 0))`

/** When it counts in usage, but for what `carryCosts` moves to a later month. */
export const SPENT_AT = Prisma.sql`coalesce("startedAt", "dueAt")`
