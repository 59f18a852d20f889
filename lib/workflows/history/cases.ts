import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import type { OutputReference, StepAddress } from '@/lib/protocol/job'
import { MAX_RESULT_LENGTH } from '@/lib/protocol/job-state'
import { isText, loadableOutputs, MAX_LOADED_OUTPUTS, outputKey } from '@/lib/protocol/outputs'
import { isCode, labelSchema } from '@/lib/protocol/text'
import type { byOutputKeySchema, CaseView, OutputView } from '@/lib/subjects/runs/case-schemas'
import type { OutputState } from '@/lib/subjects/runs/life/outputs'
import { stepsToAnswer } from '@/lib/subjects/runs/life/report'
import { selectOutputContent, selectOutputStates } from '@/lib/subjects/runs/output-sql'
import { yetToAsk } from '@/lib/subjects/runs/requests/life'
import { selectRecentRequests } from '@/lib/subjects/runs/requests/store'
import type { RunRow } from '@/lib/subjects/runs/row'
import { describeFailedCall } from '@/lib/subjects/runs/sentence'
import type { RunReason } from '@/lib/subjects/runs/states'
import { stepStatusIn } from '@/lib/subjects/runs/step-status'
import { findRun } from './find'

/** A run's cases, with what has become of each output. Their content is read apart, since it can be long. */
export async function viewCases(tx: Tx, run: RunRow, locale: Locale, now: Date): Promise<CaseView[]> {
  const asking = stepsToAnswer(run)
  const formless = asking.length > 0 ? yetToAsk(await selectRecentRequests(tx, [run.id], now), asking) : []
  const loadable = new Set(loadableOutputs(run.cases).map(({ key }) => key))
  const states = loadable.size > 0 ? await selectOutputStates(tx, run.id) : undefined

  function viewOutput(step: StepAddress, reference: OutputReference): OutputView {
    const key = outputKey(step, reference)
    const [type, title, mediaType] = [reference.type, reference.title, reference.media_type].map((label) =>
      labelSchema.parse(label),
    )
    const named = { id: reference.id, key, type, title, mediaType }
    const stored = states?.get(key)
    if (stored?.hasText) {
      return { ...named, state: 'loaded', version: `${stored.version}-${stored.attempts}`, message: caveat(stored) }
    }
    if (run.outputsDueAt && loadable.has(key) && (!stored || stored.retrying)) {
      return { ...named, state: 'loading', version: null, message: null }
    }
    const message = stored
      ? (describeFailure(stored) ?? say(locale, 'steps.output.empty'))
      : whyNotLoaded(reference, key)
    return { ...named, state: 'unavailable', version: null, message }
  }

  function whyNotLoaded(reference: OutputReference, key: string): string {
    if (!isText(reference)) return say(locale, 'steps.output.notText')
    return say(locale, loadable.has(key) ? 'steps.output.notOffered' : 'steps.output.tooMany', {
      limit: MAX_LOADED_OUTPUTS,
    })
  }

  function describeFailure({ failure, detail }: OutputState): string | null {
    if (!failure) return null
    const refused = failure === 'refused'
    const outcome = say(locale, refused ? 'steps.output.refused' : 'steps.output.failed')
    return describeFailedCall(outcome, { reason: refused ? null : (failure as RunReason), detail }, locale)
  }

  function caveat({ failure, cut }: OutputState): string | null {
    if (failure) return say(locale, 'steps.output.outdated')
    return cut ? say(locale, 'steps.output.cut', { limit: MAX_RESULT_LENGTH }) : null
  }

  return run.cases.map((each) => ({
    ...each,
    status: stepStatusIn(run, each.status),
    steps: each.steps?.map(({ awaiting: _, detail, outputs, ...step }) => ({
      ...step,
      status: stepStatusIn(run, step.status),
      // Earlier versions stored the code of a step's wait as its detail.
      ...(detail && (step.status === 'failed' || !isCode(detail)) && { detail }),
      ...(formless.some(({ caseId, stepId }) => caseId === each.id && stepId === step.id) && { formMissing: true }),
      ...(outputs && { outputs: outputs.map((output) => viewOutput({ caseId: each.id, stepId: step.id }, output)) }),
    })),
  }))
}

export async function getRunOutput(
  studio: Studio,
  actor: Actor,
  { id, key }: z.output<typeof byOutputKeySchema>,
): Promise<{ content: string }> {
  await findRun(studio, studio.db, actor, id)
  const content = await selectOutputContent(studio.db, id, key)
  if (content === null) throw new StudioError('not_found', 'steps.output.unknown')
  return { content }
}
