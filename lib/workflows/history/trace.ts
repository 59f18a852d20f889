import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import type { Studio } from '@/lib/context/studio'
import type { RunStep } from '@/lib/db/client'
import { stepStatusIn } from '@/lib/subjects/runs/step-status'
import type { listRunStepsSchema, RunStepView } from '@/lib/subjects/runs/trace'
import { findRun } from './find'

export async function listRunSteps(
  studio: Studio,
  actor: Actor,
  { id, limit, cursor }: z.output<typeof listRunStepsSchema>,
): Promise<Page<RunStepView>> {
  const { run } = await findRun(studio, studio.db, actor, id)
  const rows = await studio.db.runStep.findMany({
    where: { runId: id, number: { gt: readCursor(cursor, z.int32()) } },
    orderBy: { number: 'asc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ number }) => number)
  return { items: items.map((step) => ({ ...viewStep(step), status: stepStatusIn(run, step.status) })), nextCursor }
}

function viewStep({ runId: _, startedAt, answer, cost, ...step }: RunStep): RunStepView {
  // Until a model call ends, its answer is the run's draft, which may be long.
  const shown = step.status === 'running' ? null : answer
  return { ...step, startedAt: startedAt.toISOString(), answer: shown, cost: cost?.toNumber() ?? null }
}
