import { z } from 'zod'
import { findAgent } from '@/lib/agents/find'
import type { Actor } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'
import { startOfUtcDay } from '@/lib/core/time'
import { visibleMissionIds } from '@/lib/missions/access'

const MAX_ROWS = 50

export const agentUsageSchema = z.object({
  items: z
    .array(
      z.object({
        scheduleId: z.uuid().nullable().describe('Null for starts with no schedule'),
        scheduleName: z.string().nullable(),
        runs: z.int(),
        tokens: z.number().nullable(),
      }),
    )
    .describe(`The ${MAX_ROWS} heaviest of the schedules that the caller may see, over runs due this UTC day`),
})

export async function getAgentUsage(
  { db, clock }: Studio,
  actor: Actor,
  { name }: { name: string },
): Promise<z.output<typeof agentUsageSchema>> {
  const agent = await findAgent(db, actor, name)
  const missionIds = await visibleMissionIds(db, actor)
  const groups = await db.run.groupBy({
    by: ['scheduleId'],
    where: {
      agentId: agent.id,
      dueAt: { gte: startOfUtcDay(clock.now()) },
      startedAt: { not: null },
      ...(missionIds && { missionId: { in: missionIds } }),
    },
    _count: true,
    _sum: { tokens: true },
  })
  const heaviest = groups
    .toSorted((a, b) => (b._sum.tokens ?? 0) - (a._sum.tokens ?? 0) || b._count - a._count)
    .slice(0, MAX_ROWS)
  const schedules = await db.schedule.findMany({
    where: { id: { in: heaviest.flatMap(({ scheduleId }) => scheduleId ?? []) } },
    select: { id: true, name: true },
  })
  return {
    items: heaviest.map(({ scheduleId, _count, _sum }) => ({
      scheduleId,
      scheduleName: schedules.find(({ id }) => id === scheduleId)?.name ?? null,
      runs: _count,
      tokens: _sum.tokens,
    })),
  }
}
