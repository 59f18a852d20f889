import { retry } from 'es-toolkit'
import { validate as isUuid } from 'uuid'
import type { JobReport } from '@/lib/agents/driver'
import type { JsonObject } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import { SECOND } from '@/lib/core/time'
import type { Prisma } from '@/lib/db/client'
import { isOutage } from '@/lib/db/outage'
import { isFollowed } from '@/lib/runs/life/check'
import { afterReport } from '@/lib/runs/life/report'
import type { RunPatch, RunRow } from '@/lib/runs/row'

const OUTAGE_PATIENCE_SECONDS = 60

type Decide = (run: RunRow, now: Date) => RunPatch

/** What an agent that runs inside Studio says of its job. */
export function applyReport(studio: Studio, runId: string, report: JobReport): Promise<void> {
  return hear(studio, { id: runId }, (run, now) => afterReport(run, report, now))
}

/** What a remote agent pushes. A job that is not its key's is ignored. */
export function reportJob(
  studio: Studio,
  workspaceId: string,
  keyId: string,
  jobId: string,
  report: JobReport,
): Promise<void> {
  return hear(studio, { id: jobId, workspaceId, agent: { keyId } }, (run, now) => afterReport(run, report, now))
}

export function requestSync(
  studio: Studio,
  workspaceId: string,
  keyId: string,
  jobId: string,
  input: JsonObject = {},
): Promise<void> {
  return hear(studio, { id: jobId, workspaceId, agent: { keyId } }, (run, now) =>
    run.open ? { syncInput: input, ...(isFollowed(run) && { checkAt: now }) } : {},
  )
}

async function hear(studio: Studio, where: Prisma.RunWhereInput & { id: string }, decide: Decide): Promise<void> {
  if (!isUuid(where.id)) return
  const run = await retry(() => studio.db.run.findFirst({ where, select: { id: true, agentId: true } }), {
    shouldRetry: isOutage,
    delay: SECOND,
    retries: OUTAGE_PATIENCE_SECONDS,
  })
  if (run) await studio.recorder({ ...run, decide: (stored, now) => ({ patch: decide(stored, now) }) })
}
