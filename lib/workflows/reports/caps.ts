import { memoize, omit } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, adminOnly } from '@/lib/base/actor'
import { inWords } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { findMission } from '@/lib/subjects/access/missions'
import { type ModelChoice, resolveModel } from '@/lib/subjects/providers/connection'
import { findPrice } from '@/lib/subjects/providers/price'
import { selectCapMonths } from '@/lib/subjects/workspace/cap-sql'
import { capRefusal, isCapSpent, spentCapOf } from '@/lib/subjects/workspace/caps'
import { IS_PRICED } from '@/lib/workflows/history/cost-sql'
import type { Caps, capsQuerySchema, ModelPrice, modelPriceQuerySchema, UnpricedAgents } from './cap-schemas'

type CapsQuery = z.output<typeof capsQuerySchema>

const MAX_LISTED = 50
const MAX_EXAMINED = 2000
/** A remote agent is judged by its latest success among this many runs. */
const RECENT_RUNS = 20

export async function getCaps({ db, clock }: Studio, actor: Actor, { missionId }: CapsQuery): Promise<Caps> {
  const { workspaceId, locale } = actor
  if (missionId) await findMission(db, actor, missionId)
  const now = clock.now()
  const months = await selectCapMonths(db, missionId ? [workspaceId, missionId] : [workspaceId], now)
  const capOf = (id?: string): number | null => months.find(({ subjectId }) => subjectId === id)?.cap.toNumber() ?? null
  const spentCaps = Object.fromEntries(
    months.filter(isCapSpent).map(({ subjectId, cap }) => [subjectId, cap.toNumber()]),
  )
  const refusal = capRefusal(spentCapOf({ workspaceId, spentCaps }, missionId), now)
  return {
    workspace: capOf(workspaceId),
    mission: capOf(missionId),
    blocked: { start: inWords(refusal, locale), edit: inWords(adminOnly(actor), locale) },
  }
}

export async function getModelPrice(
  studio: Studio,
  actor: Actor,
  choice: z.output<typeof modelPriceQuerySchema>,
): Promise<ModelPrice> {
  const { workspaceId, locale } = actor
  const target = await resolveModel(studio, workspaceId, choice)
  const price = target && (await findPrice(target, studio.clock.now()))
  const name = target?.provider
  const provider = name
    ? await studio.db.provider.findFirst({ where: { workspaceId, name }, select: { id: true } })
    : null
  return {
    model: target?.model ?? null,
    price: price && omit(price[0], ['above']),
    providerId: provider?.id ?? null,
    blocked: { edit: inWords(adminOnly(actor), locale) },
  }
}

/** The agents whose spending no cap can see: of the workspace, or of those that a mission schedules. */
export async function listUnpricedAgents(
  studio: Studio,
  actor: Actor,
  { missionId }: CapsQuery,
): Promise<UnpricedAgents> {
  if (missionId) await findMission(studio.db, actor, missionId)
  const candidates = await selectCandidates(studio.db, actor.workspaceId, missionId)
  const priceOf = memoize((choice: ModelChoice) => getModelPrice(studio, actor, choice), {
    getCacheKey: ({ provider, model }) => JSON.stringify([provider, model]),
  })
  const items: UnpricedAgents['items'] = []
  for (const { choices, ...agent } of candidates) {
    if (items.length > MAX_LISTED) break
    if (!choices) items.push({ ...agent, provider: null, model: null })
    for (const choice of choices ?? []) {
      const { model, price } = await priceOf(choice)
      if (!model || price) continue
      items.push({ ...agent, provider: choice.provider ?? null, model })
      break
    }
  }
  return { items: items.slice(0, MAX_LISTED), more: items.length > MAX_LISTED || candidates.length === MAX_EXAMINED }
}

/** Built-in agents with their model and fallback, and the remote agents that are not known to give a cost. */
function selectCandidates(
  tx: Tx,
  workspaceId: string,
  missionId: string | undefined,
): Promise<{ name: string; displayName: string; choices: ModelChoice[] | null }[]> {
  const inMission = missionId
    ? Prisma.sql`id IN (SELECT "agentId" FROM schedules
        WHERE "missionId" = ${missionId}::uuid AND "deletedAt" IS NULL AND state <> 'ended')`
    : Prisma.sql`true`
  return tx.$queryRaw`
    SELECT slug AS name, "displayName", CASE WHEN kind = 'builtin' THEN
      jsonb_strip_nulls(jsonb_build_array(
        jsonb_build_object('provider', definition->'provider', 'model', definition->'model')))
      || coalesce(definition->'fallback', '[]') END AS choices
    FROM agents WHERE "workspaceId" = ${workspaceId}::uuid AND enabled AND startable AND ${inMission} AND (
      kind = 'builtin' OR NOT ("reportsUsage" AND "tokenPrice" IS NOT NULL) AND (
        SELECT ${IS_PRICED} FROM (
          SELECT state, "dueAt", cost, "usageCost", "unpricedTokens" FROM runs
          WHERE "agentId" = agents.id ORDER BY "dueAt" DESC LIMIT ${RECENT_RUNS}) recent
        WHERE state = 'succeeded' ORDER BY "dueAt" DESC LIMIT 1) IS NOT TRUE)
    ORDER BY slug LIMIT ${MAX_EXAMINED}`
}
