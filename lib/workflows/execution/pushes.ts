import { retry } from 'es-toolkit'
import { validate as isUuid } from 'uuid'
import type { JsonObject } from '@/lib/base/schemas'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Prisma, Tx } from '@/lib/db/client'
import { isOutage } from '@/lib/db/outage'
import type { JobReport } from '@/lib/protocol/job'
import { isFollowed } from '@/lib/subjects/runs/life/check'
import { afterReport, comesTooLate } from '@/lib/subjects/runs/life/report'
import type { AgentRow, RecordedRow, RunPatch, RunRow } from '@/lib/subjects/runs/row'
import { openSecretsPatiently } from '@/lib/subjects/secrets/open'
import { type RecorderStudio, recordFindings } from './recorder'

const OUTAGE_PATIENCE_SECONDS = 60

type Heard = Pick<RunRow, 'id' | 'agentId' | 'missionId' | 'open' | 'state' | 'cost'> & {
  agent: { offersOutputs: boolean }
}

/** What agents that run inside Studio say of their jobs, stored in the commit that lets go of those jobs. */
export function applyReportsWithin(
  studio: Studio,
  tx: Tx,
  reports: (AgentRow & { report: JobReport })[],
): Promise<void> {
  const findings = reports.map(({ id, agentId, report }) => ({
    id,
    agentId,
    decide: (run: RecordedRow, now: Date) => ({ patch: afterReport(run, report, now) }),
  }))
  return recordFindings(studio, tx, findings)
}

/** What a remote agent pushes. A job that is not its key's is ignored. */
export async function reportJob(
  studio: RecorderStudio,
  workspaceId: string,
  keyId: string,
  jobId: string,
  report: JobReport,
): Promise<void> {
  const run = await findRun(studio, { id: jobId, workspaceId, agent: { keyId } })
  await recordReport(studio, run, run?.agent.offersOutputs ? { ...report, outputsOffered: true } : report)
}

export async function requestSync(
  studio: RecorderStudio,
  workspaceId: string,
  keyId: string,
  jobId: string,
  input: JsonObject = {},
): Promise<void> {
  const run = await findRun(studio, { id: jobId, workspaceId, agent: { keyId }, open: true })
  if (!run) return
  const syncInput = (await openSecretsPatiently(studio, run.missionId)).held(input)
  await record(studio, run, (stored, now) =>
    stored.open ? { syncInput, ...(isFollowed(stored) && { checkAt: now }) } : {},
  )
}

/** The recorder reads the whole row, which may be large, so it is spared a report that can change nothing. */
async function recordReport(studio: RecorderStudio, run: Heard | null, report: JobReport): Promise<void> {
  if (!run || comesTooLate(run, report)) return
  const redacted = (await openSecretsPatiently(studio, run.missionId)).said(report)
  await record(studio, run, (stored, now) => afterReport(stored, redacted, now))
}

function record(
  studio: RecorderStudio,
  { id, agentId }: Heard,
  decide: (run: RecordedRow, now: Date) => RunPatch,
): Promise<void> {
  return studio.recorder({ id, agentId, decide: (stored, now) => ({ patch: decide(stored, now) }) })
}

async function findRun({ db }: Studio, where: Prisma.RunWhereInput & { id: string }): Promise<Heard | null> {
  if (!isUuid(where.id)) return null
  const agent = { select: { offersOutputs: true } } as const
  const select = { id: true, agentId: true, missionId: true, open: true, state: true, cost: true, agent } as const
  return retry(() => db.run.findFirst({ where, select }), {
    shouldRetry: isOutage,
    delay: SECOND,
    retries: OUTAGE_PATIENCE_SECONDS,
  })
}
