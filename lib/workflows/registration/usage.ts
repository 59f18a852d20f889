import { createHash } from 'node:crypto'
import { compact, identity } from 'es-toolkit'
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
import { type OpenedSecrets, openSecretsPatiently } from '@/lib/subjects/secrets/open'
import { chargeRuns } from '@/lib/workflows/execution/charge'

/** By a run's id, what takes its mission's secrets out of a text. A mission that has none is left out. */
type Hiders = Map<string, OpenedSecrets['said']>

/** Keeps an agent's usage records and charges their tokens and costs, once per key, however late they come. */
export async function recordUsage(studio: Studio, key: AgentKey, body: unknown): Promise<{ results: UsageResult[] }> {
  const { agent_slug: slug, records } = readUsageReport(body)
  const hiders = await loadHiders(studio, key, records)
  const results = await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    const agent = await lockOwnAgent(tx, key, slug)
    const { results, rows } = await judge(tx, agent, records, hiders, now)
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

async function loadHiders(studio: Studio, { workspaceId }: AgentKey, records: SentUsage[]): Promise<Hiders> {
  const runs = await studio.db.run.findMany({
    where: {
      id: { in: compact(records.map((record) => record.job_id)) },
      workspaceId,
      mission: { secrets: { some: {} } },
    },
    select: { id: true, missionId: true },
  })
  const opened = runs.map(
    async ({ id, missionId }) => [id, (await openSecretsPatiently(studio, missionId)).said] as const,
  )
  return new Map(await Promise.all(opened))
}

/** A key that may hold a secret is stored as its digest, since two redacted keys could not be told apart. */
function formsOfKey({ idempotency_key: key }: SentUsage): [plain: string, digest: string] {
  return [storable(key), createHash('sha256').update(key).digest('hex')]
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
  hiders: Hiders,
  now: Date,
): Promise<{ results: UsageResult[]; rows: Prisma.UsageRecordCreateManyInput[] }> {
  const earlier = await tx.usageRecord.findMany({
    where: { agentId: agent.id, idempotencyKey: { in: records.flatMap(formsOfKey) } },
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
    const [plain, digest] = formsOfKey(record)
    if (usedKeys.has(plain) || usedKeys.has(digest)) return { idempotency_key, status: 'duplicate' }
    usedKeys.add(plain)
    const runsAgentId = agentIdByRun.get(record.job_id ?? '')
    const reason = rejectionOf(record, runsAgentId)
    // Without a run, there is no telling whose secrets the words may hold, so none is kept.
    const hide: (text: string) => string = runsAgentId ? (hiders.get(record.job_id ?? '') ?? identity) : () => ''
    rows.push({
      agentId: agent.id,
      idempotencyKey: hide(plain) === plain ? plain : digest,
      receivedAt: now,
      runId: runsAgentId === agent.id ? record.job_id : null,
      sku: hide(sku),
      quantity: record.quantity ?? '',
      unit: hide(record.unit || (unitBySku.get(sku) ?? '')),
      costUsd: record.agent_cost_usd,
      rejection: reason,
    })
    return { idempotency_key, status: reason ? 'rejected' : 'accepted', reason }
  })
  return { results, rows }
}
