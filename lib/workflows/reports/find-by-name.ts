import { pick, sortBy } from 'es-toolkit'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { loosePattern, wordPatterns } from '@/lib/base/loose-match'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { Prisma } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { ownedMissionIds, seesEverything } from '@/lib/subjects/access/missions'
import { scheduleFilterSchema, scheduleSchema } from '@/lib/subjects/schedules/schemas'
import { viewSchedules } from '@/lib/subjects/schedules/view'
import { allOf } from '@/lib/workflows/history/selection-sql'

const KINDS = ['schedules', 'agents', 'missions'] as const
const MOST_OF_A_KIND = 6

const foundScheduleSchema = scheduleSchema.pick({
  id: true,
  name: true,
  state: true,
  missionName: true,
  unfinishedRunId: true,
  blocked: true,
})

export const findByNameSchema = z.strictObject({
  search: z
    .string()
    .trim()
    .max(MAX_NAME_LENGTH)
    .default('')
    .describe('Words that the name must hold, in any order, case and accents'),
  state: scheduleFilterSchema.shape.state.describe('Only the schedules in this state'),
  mine: scheduleFilterSchema.shape.mine.describe('Only the schedules and missions that the caller owns'),
})

export const foundSchema = z.object({
  schedules: z.array(foundScheduleSchema),
  agents: z.array(z.object({ name: z.string(), displayName: z.string() })),
  missions: z.array(z.object({ id: z.uuid(), name: z.string() })),
  truncated: z.array(z.enum(KINDS)).describe(`The kinds with more matches than the ${MOST_OF_A_KIND} that are given`),
})

export type Found = z.output<typeof foundSchema>

/** Ends a query with its best matches: names that begin with the search come first, and then the shortest. */
function bestMatches(name: Prisma.Sql, search: string): Prisma.Sql {
  const hasWords = wordPatterns(search).map((pattern) => Prisma.sql`${name} ~ ${pattern}`)
  const closest = search ? Prisma.sql`${name} ~ ${`^${loosePattern(search)}`} DESC, length(${name}),` : Prisma.empty
  return Prisma.sql`${allOf(...hasWords)} ORDER BY ${closest} ${name}, id LIMIT ${MOST_OF_A_KIND + 1}`
}

/** The schedules, agents and missions that the actor may see and whose names match best. */
export async function findByName(
  studio: Studio,
  actor: Actor,
  { search, state, mine }: z.output<typeof findByNameSchema>,
): Promise<Found> {
  const { db } = studio
  const owned = mine || !seesEverything(actor) ? [...(await ownedMissionIds(db, actor))] : null
  const inWorkspace = Prisma.sql`"workspaceId" = ${actor.workspaceId}::uuid`
  const byName = bestMatches(Prisma.sql`name`, search)
  const inState = state && Prisma.sql`state = ${state}::"ScheduleState"`
  const [schedules, agents, missions] = await Promise.all([
    db.$queryRaw<{ id: string }[]>`
      SELECT id FROM schedules
      WHERE ${allOf(inWorkspace, owned && anyOf('missionId', owned), inState)} AND "deletedAt" IS NULL AND ${byName}`,
    db.$queryRaw<Found['agents']>`
      SELECT slug AS name, "displayName" FROM agents
      WHERE ${inWorkspace} AND "unschedulableReason" IS DISTINCT FROM 'draft'
        AND ${bestMatches(Prisma.sql`("displayName" || ' ' || slug)`, search)}`,
    db.$queryRaw<Found['missions']>`
      SELECT id, name FROM missions WHERE ${allOf(inWorkspace, owned && anyOf('id', owned))} AND ${byName}`,
  ])
  const ids = schedules.slice(0, MOST_OF_A_KIND).map(({ id }) => id)
  const rows = await db.schedule.findMany({ where: { id: { in: ids } } })
  const views = await viewSchedules(studio, actor, sortBy(rows, [({ id }) => ids.indexOf(id)]))
  return {
    schedules: views.map((view) => pick(view, foundScheduleSchema.keyof().options)),
    agents: agents.slice(0, MOST_OF_A_KIND),
    missions: missions.slice(0, MOST_OF_A_KIND),
    truncated: KINDS.filter((kind) => ({ schedules, agents, missions })[kind].length > MOST_OF_A_KIND),
  }
}
