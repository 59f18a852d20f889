import { compact } from 'es-toolkit'
import { StudioError } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Prisma, Tx } from '@/lib/db/client'
import { storable } from '@/lib/protocol/text'
import {
  type CatalogEntry,
  isTokenUnit,
  readUsageReport,
  type SentUsage,
  type UsageRejection,
  type UsageResult,
} from '@/lib/protocol/usage'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { AgentKey } from '@/lib/subjects/auth/keys'
import { amountOf } from '@/lib/subjects/providers/price'
import type { Charge } from '@/lib/subjects/runs/cost'
import { chargeRuns } from '@/lib/workflows/execution/charge'

/** Keeps an agent's usage records and charges their tokens and costs, once per key, however late they come. */
export async function recordUsage(studio: Studio, key: AgentKey, body: unknown): Promise<{ results: UsageResult[] }> {
  const { agent_slug: slug, records } = readUsageReport(body)
  const results = await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    const agent = await lockOwnAgent(tx, key, slug)
    const { results, rows } = await judge(tx, agent, records, now)
    await tx.usageRecord.createMany({ data: rows })
    const charges = rows.flatMap((row) =>
      row.runId && !row.rejection ? { runId: row.runId, ...chargeOf(row, agent) } : [],
    )
    if (!agent.reportsUsage && charges.some(({ tokens }) => tokens !== null)) {
      await tx.agent.updateMany({ where: { id: agent.id }, data: { reportsUsage: true } })
    }
    await chargeRuns(studio, tx, [agent], charges, now)
    return results
  })
  // A spent budget leaves jobs to be stopped.
  studio.wake()
  return { results }
}

/** A record costs what it says, or else its tokens at the price that an admin gave. */
function chargeOf({ unit, quantity, costUsd }: Prisma.UsageRecordCreateManyInput, { tokenPrice }: Agent): Charge {
  const tokens = isTokenUnit(unit) ? Number(quantity) : null
  return { tokens, cost: costUsd ?? (tokens === null || tokenPrice === null ? null : amountOf(tokens, tokenPrice)) }
}

async function lockOwnAgent(tx: Tx, { workspaceId, keyId }: AgentKey, slug: string): Promise<Agent> {
  const own = await tx.agent.findFirst({ where: { workspaceId, slug, keyId }, select: { id: true } })
  if (!own) throw new StudioError('forbidden', 'protocol.notOwnAgent', { field: 'agent_slug', values: { slug } })
  await lockAgents(tx, [own.id])
  return tx.agent.findUniqueOrThrow({ where: own })
}

async function judge(
  tx: Tx,
  agent: Agent,
  records: SentUsage[],
  now: Date,
): Promise<{ results: UsageResult[]; rows: Prisma.UsageRecordCreateManyInput[] }> {
  const earlier = await tx.usageRecord.findMany({
    where: { agentId: agent.id, idempotencyKey: { in: records.map((record) => storable(record.idempotency_key)) } },
    select: { idempotencyKey: true },
  })
  const runs = await tx.run.findMany({
    where: { id: { in: compact(records.map((record) => record.job_id)) }, workspaceId: agent.workspaceId },
    select: { id: true, agentId: true },
  })
  const usedKeys = new Set(earlier.map(({ idempotencyKey }) => idempotencyKey))
  const agentIdByRun = new Map(runs.map(({ id, agentId }) => [id, agentId]))
  const unitBySku = new Map((agent.billingCatalog as CatalogEntry[]).map(({ sku, unit }) => [sku, unit]))
  const rows: Prisma.UsageRecordCreateManyInput[] = []

  function rejectionOf(record: SentUsage, runsAgentId: string | undefined): UsageRejection | undefined {
    if (!runsAgentId) return 'unknown_job'
    if (runsAgentId !== agent.id) return 'agent_mismatch'
    if (!unitBySku.has(record.sku)) return 'unknown_sku'
    return record.quantity ? undefined : 'invalid_quantity'
  }

  const results = records.map((record): UsageResult => {
    const { idempotency_key, sku } = record
    const idempotencyKey = storable(idempotency_key)
    if (usedKeys.has(idempotencyKey)) return { idempotency_key, status: 'duplicate' }
    usedKeys.add(idempotencyKey)
    const runsAgentId = agentIdByRun.get(record.job_id ?? '')
    const reason = rejectionOf(record, runsAgentId)
    rows.push({
      agentId: agent.id,
      idempotencyKey,
      receivedAt: now,
      runId: runsAgentId === agent.id ? record.job_id : null,
      sku,
      quantity: record.quantity ?? '',
      unit: record.unit || (unitBySku.get(sku) ?? ''),
      costUsd: record.agent_cost_usd,
      rejection: reason,
    })
    return { idempotency_key, status: reason ? 'rejected' : 'accepted', reason }
  })
  return { results, rows }
}
