import { omit } from 'es-toolkit'
import { inBatches } from '@/lib/base/batches'
import type { Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import { fitResult } from '@/lib/forms/fit-result'
import { type PlaceholderValues, placeholderValuesOf, RESULT_NAMES } from '@/lib/forms/placeholders'
import type { Form } from '@/lib/forms/schema'
import { BUILTIN_FORM } from '@/lib/subjects/agents/builtin-definition'
import type { RunChange } from '@/lib/subjects/runs/row'
import { selectResultsToFit, selectRunFacts } from '@/lib/subjects/schedules/run-facts-sql'
import { MAX_INPUT_BYTES } from '@/lib/subjects/schedules/schemas'
import { type RunToStart, SMALL_INPUT_BYTES, type WithSmallInput } from './sql'

const LOADED_AT_ONCE = { items: 1000, size: 2 * 1024 * 1024 }

/**
 * Gives each first attempt the values of its placeholders. They go in the claim's patch, so they are stored only if the
 * attempt begins, and are worked out again if its pre-approval is voided. The runs' agents must be locked.
 */
export async function withPlaceholderValues<Start extends RunChange<RunToStart>>(
  tx: Tx,
  starts: Start[],
  now: Date,
): Promise<Start[]> {
  const unfilled = starts.filter(({ run, patch }) => run.needsValues && patch.attemptCount === 1)
  if (unfilled.length === 0) return starts
  const rows = await selectRunFacts(
    tx,
    unfilled.map(({ run }) => run.id),
  )
  const values = new Map<string, PlaceholderValues>(
    rows.map((row) => [row.id, omit(placeholderValuesOf({ ...row, now, previousResult: null }), RESULT_NAMES)]),
  )
  const held = await storeResults(
    tx,
    rows.flatMap(({ id, bytes }) => (bytes === null ? [] : { id, bytes })),
    values,
  )
  return starts.map((start) => {
    const placeholderValues = values.get(start.run.id)
    if (!placeholderValues) return start
    const run = { ...start.run, placeholderValues, ...held.get(start.run.id) }
    return { ...start, run, patch: { ...start.patch, placeholderValues } }
  })
}

/**
 * A result can be too large to wait in a patch with thousands of others, so it is written to the run at once, where it
 * means nothing until the run has its values. Returns what each start is to hold in memory.
 */
async function storeResults(
  tx: Tx,
  runs: { id: string; bytes: number }[],
  values: Map<string, PlaceholderValues>,
): Promise<Map<string, Partial<WithSmallInput>>> {
  const held = new Map<string, Partial<WithSmallInput>>()
  for (const batch of inBatches(runs, ({ bytes }) => bytes, LOADED_AT_ONCE)) {
    const rows = await selectResultsToFit(
      tx,
      batch.map(({ id }) => id),
    )
    const patches = rows.map(({ id, input, kind, form, ...results }) => {
      const limits = { form: kind === 'builtin' ? BUILTIN_FORM : (form as Form | null), maxBytes: MAX_INPUT_BYTES }
      const fitted = { upstreamResult: '', previousResult: '' }
      for (const name of RESULT_NAMES) {
        fitted[name] = fitResult(input, { ...values.get(id), ...fitted }, results[name] ?? '', limits, name)
      }
      return { id, ...fitted }
    })
    await patchRows(tx, 'runs', patches)
    for (const { id, ...fitted } of patches) {
      const bytes = Buffer.byteLength(fitted.upstreamResult + fitted.previousResult)
      held.set(id, bytes <= SMALL_INPUT_BYTES ? fitted : { smallInput: null })
    }
  }
  return held
}
