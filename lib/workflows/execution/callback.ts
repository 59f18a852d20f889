import { validate as isUuid } from 'uuid'
import { StudioError } from '@/lib/base/errors'
import { parseInput } from '@/lib/base/input'
import type { Redactor } from '@/lib/base/redact'
import type { Studio } from '@/lib/context/studio'
import { type Callback, type CallbackAnswer, callbackSchema, isCallbackToken, statusOf } from '@/lib/protocol/callback'
import type { JobReport } from '@/lib/protocol/job'
import { resultSchema } from '@/lib/protocol/job-state'
import { messageSchema, storableJson, withoutGaps } from '@/lib/protocol/text'
import { openEndpoint, redactorFor } from '@/lib/subjects/agents/endpoint'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { amountOf } from '@/lib/subjects/providers/price'
import { afterReport } from '@/lib/subjects/runs/life/report'
import type { AgentRow } from '@/lib/subjects/runs/row'
import { openSecretsPatiently } from '@/lib/subjects/secrets/open'
import { chargeRuns } from './charge'
import type { RecorderStudio } from './recorder'

export interface CalledBackRun extends AgentRow {
  missionId: string
  redact: Redactor
}

/** The run whose callback address this is. A wrong token is told no more than an unknown run would tell it. */
export async function findCalledBackRun({ db, secrets }: Studio, id: string, token: string): Promise<CalledBackRun> {
  const select = { agentId: true, missionId: true, agent: { select: { sealedEndpoint: true } } } as const
  const run = isUuid(id) ? await db.run.findFirst({ where: { id, agent: { kind: 'http' } }, select }) : null
  const endpoint = run && openEndpoint(secrets, run.agent)
  if (!run || !endpoint || !isCallbackToken(token, endpoint.callbackKey, id)) {
    throw new StudioError('not_found', 'endpoints.callback.unknown')
  }
  return { id, agentId: run.agentId, missionId: run.missionId, redact: redactorFor(endpoint, id) }
}

/**
 * Stores what an HTTP agent says of its job. It may come before the start is answered, twice or late: the first ending
 * stands, and usage is a total that only grows. `stop` tells a job that Studio wants it to end.
 */
export async function receiveCallback(
  studio: RecorderStudio,
  { id, agentId, missionId, redact }: CalledBackRun,
  body: unknown,
): Promise<CallbackAnswer> {
  const callback = parseInput(callbackSchema, storableJson(body))
  const { said } = await openSecretsPatiently(studio, missionId)
  const { cost, ...report } = said(reportOf(callback, redact))
  // The tokens come first, so that whatever follows the job's end meets the budget as it then is.
  if (typeof callback.usage?.tokens === 'number') await chargeTokens(studio, { id, agentId }, callback.usage.tokens)
  await studio.recorder({
    id,
    agentId,
    decide(run, now) {
      const grew = cost !== undefined && cost > Number(run.cost ?? -1)
      return { patch: afterReport(run, grew ? { ...report, cost } : report, now) }
    },
  })
  const select = { state: true, stopReason: true } as const
  const { state, stopReason } = await studio.db.run.findUniqueOrThrow({ where: { id }, select })
  return { state, stop: report.status === 'running' && (stopReason !== null || state !== 'running') }
}

function reportOf(callback: Callback, redact: Redactor): JobReport {
  const { result, error, usage } = callback
  const status = statusOf(callback)
  if (!status) throw new StudioError('invalid_input', 'endpoints.callback.empty', { field: 'status' })
  const text =
    typeof result === 'string' ? result : result === undefined || result === null ? '' : JSON.stringify(result)
  return withoutGaps({
    status,
    result: resultSchema.parse(redact(text)),
    message: messageSchema.parse(redact(error ?? '')),
    cost: usage?.cost ?? undefined,
  })
}

async function chargeTokens(studio: Studio, { id: runId, agentId }: AgentRow, total: number): Promise<void> {
  await studio.db.$transaction(async (tx) => {
    await lockAgents(tx, [agentId])
    const { tokens: before, agent } = await tx.run.findUniqueOrThrow({
      where: { id: runId },
      select: { tokens: true, agent: true },
    })
    if (before !== null && total <= before) return
    if (!agent.reportsUsage) await tx.agent.updateMany({ where: { id: agentId }, data: { reportsUsage: true } })
    const tokens = total - (before ?? 0)
    const cost = agent.tokenPrice === null ? null : amountOf(tokens, agent.tokenPrice)
    await chargeRuns(studio, tx, [agent], [{ runId, tokens, cost }], studio.clock.now())
  })
}
