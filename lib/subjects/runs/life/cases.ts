import { identity, isEqual, omit } from 'es-toolkit'
import { isAwaiting, keepLatest } from '@/lib/protocol/cases'
import type { JobCase, JobReport, JobStep } from '@/lib/protocol/job'
import { withoutGaps } from '@/lib/protocol/text'
import type { RunPatch, RunRow } from '../row'

/** Merges a report's cases into the run's, keeping only the latest steps. The patch omits them if nothing changed. */
export function mergeCases(run: Pick<RunRow, 'cases'>, report: JobReport): RunPatch {
  const { cases = [], removedCaseIds = [], stepsDropped } = report
  if (cases.length + removedCaseIds.length === 0) return { stepsDropped }
  const removed = new Set(removedCaseIds)
  const merged = mergeById(run.cases, cases, (stored, reported) => ({
    ...(stored && reported.metadata ? omit(stored, ['metadataDropped']) : stored),
    ...withoutGaps(reported),
    steps: mergeById(stored?.steps ?? [], reported.steps ?? [], mergeStep),
  }))
  const kept = keepLatest<JobCase>(
    merged.filter(({ id }) => !removed.has(id)),
    identity,
  )
  return {
    cases: isEqual(kept.cases, run.cases) ? undefined : kept.cases,
    stepsDropped: stepsDropped ?? kept.stepsDropped,
  }
}

/** What a step awaited, and why, is forgotten once the step says anew how it stands. */
function mergeStep(stored: JobStep | undefined, reported: JobStep): JobStep {
  const isNewWord = reported.awaiting !== undefined || (reported.status !== undefined && !isAwaiting(reported))
  const kept = stored && isAwaiting(stored) && isNewWord ? omit(stored, ['awaiting', 'detail']) : stored
  return { ...kept, ...withoutGaps(reported) }
}

/** Whether a report ends every step that was waiting for a person. It is used when the report has no job status. */
export function endsLastWait(run: Pick<RunRow, 'cases'>, { cases = [], removedCaseIds = [] }: JobReport): boolean {
  const waits = run.cases.flatMap(({ id, steps = [] }) => steps.filter(isAwaiting).map((step) => ({ id, step })))
  const isOver = ({ id, step }: (typeof waits)[number]): boolean => {
    const reported = cases.find((each) => each.id === id)?.steps?.find((each) => each.id === step.id)
    return removedCaseIds.includes(id) || (reported?.status !== undefined && !isAwaiting(reported))
  }
  return waits.length > 0 && waits.every(isOver)
}

function mergeById<Item extends { id: string }>(
  stored: Item[],
  reported: Item[],
  merge: (stored: Item | undefined, reported: Item) => Item,
): Item[] {
  const merged = new Map(stored.map((item) => [item.id, item]))
  for (const item of reported) merged.set(item.id, merge(merged.get(item.id), item))
  return [...merged.values()]
}
