import { clamp, isEmptyObject } from 'es-toolkit'
import type { Redactor } from '@/lib/base/redact'
import { DAY } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { RunStep } from '@/lib/db/client'
import { MAX_RESULT_LENGTH } from '@/lib/protocol/job-state'
import { MAX_LABEL_LENGTH } from '@/lib/protocol/text'
import { type Committer, commitPatiently } from './committer'
import type { Entry } from './conversation'
import { visibleDraft } from './declaration'
import type { DraftWriter } from './drafts'
import type { CallRequest, Verdict } from './grants'
import type { BegunJob } from './jobs'
import { excerpt } from './report'
import type { JobUpdate, StepRow } from './updates'

const MAX_KEPT_ARGUMENTS_LENGTH = 1000
const MAX_KEPT_ANSWER_LENGTH = 2000

export type StepDetails = Partial<Pick<RunStep, 'provider' | 'model'>> & { tool?: string; arguments?: string }

export type StepOutcome = Pick<RunStep, 'status'> &
  Partial<Pick<RunStep, 'inputTokens' | 'cachedInputTokens' | 'cacheWriteTokens' | 'outputTokens'>> & {
    answer?: string
  }

/**
 * A job's conversation and trace. What a step leaves is stored in the commit that grants the next, so each costs one
 * commit. The conversation is stored sealed, and the trace redacted and cut to size.
 */
export interface Journal {
  conversation: Entry[]
  append(entry: Entry): void
  /**
   * Waits until the call may be made and its step is stored, so that after a crash the trace shows what may have
   * happened. Returns the tokens reserved, or throws `JobEnded` if the job is not to go on.
   */
  beginStep(request: CallRequest, details: StepDetails): Promise<number>
  /** Begins the step of a tool call that will not be made, and so needs no grant. */
  beginRefusedStep(details: StepDetails): void
  /** Ends the step under way, if there is one. `charge` replaces a model call's reservation. */
  endStep(outcome: StepOutcome, charge?: number): void
  /** Sets the text that the run's page shows while a model call is under way. */
  setDraft(text: string): void
  /** Resolves once all of the above is stored. */
  flush(): Promise<void>
}

/** What the jobs of one node share. */
export interface JournalStudio extends Studio {
  committer: Committer
  drafts: DraftWriter
}

export function openJournal(studio: JournalStudio, job: BegunJob, redact: Redactor, signal: AbortSignal): Journal {
  const { clock, secrets, drafts } = studio
  const { runId, agentId, promptVersion } = job
  const conversation = job.sealedEntries.map((sealed): Entry => JSON.parse(secrets.open(sealed)))
  const keep = (text: string | undefined, maxLength: number): string | undefined =>
    text ? excerpt(redact(text), maxLength) : undefined
  let { stepCount } = job
  let current: StepRow | undefined
  let unsent: Pick<JobUpdate, 'entries' | 'steps' | 'charge'> = {}
  /** Once an update has failed, so does every later one. */
  let lastSent: Promise<Verdict | undefined> = Promise.resolve(undefined)

  function send(next?: JobUpdate['next']): Promise<Verdict | undefined> {
    if (!next && isEmptyObject(unsent)) return lastSent
    const update = { runId, agentId, ...unsent, next }
    unsent = {}
    lastSent = lastSent.then(() => commitPatiently(studio, update, signal))
    return lastSent
  }

  /** Stores what is unsent even if no step follows at once, as when a model call waits to be tried again. */
  function sendSoon(): void {
    // The job meets the error at its next step.
    setImmediate(() => send().catch(() => {}))
  }

  function newStep(kind: RunStep['kind'], { tool, arguments: input, ...target }: StepDetails): StepRow {
    const texts = { tool: keep(tool, MAX_LABEL_LENGTH), arguments: keep(input, MAX_KEPT_ARGUMENTS_LENGTH) }
    return { runId, number: stepCount + 1, kind, status: 'running', startedAt: clock.now(), ...target, ...texts }
  }

  function begin(step: StepRow): void {
    current = step
    stepCount = step.number
  }

  return {
    conversation,
    append(entry) {
      const stored = { runId, position: conversation.length, sealed: secrets.seal(JSON.stringify(entry)) }
      conversation.push(entry)
      unsent.entries = [...(unsent.entries ?? []), stored]
      sendSoon()
    },
    async beginStep(request, details) {
      if (request.kind === 'model' && unsent.charge !== undefined) await send()
      const { provider = null, model } = details
      const run = model ? { promptVersion, provider, model } : undefined
      for (;;) {
        signal.throwIfAborted()
        const step = newStep(request.kind, details)
        const verdict = (await send({ request, step, run })) as Verdict
        if (verdict.kind === 'refused') throw verdict.end
        if (verdict.kind === 'granted') {
          begin({ ...step, startedAt: clock.now() })
          return verdict.reservedTokens
        }
        await clock.until(verdict.until, signal)
      }
    },
    beginRefusedStep: (details) => begin(newStep('tool', details)),
    endStep({ answer, ...outcome }, charge) {
      if (!current) return
      const durationMs = clamp(clock.now().getTime() - current.startedAt.getTime(), 0, DAY)
      const step = { ...current, ...outcome, durationMs, answer: keep(answer, MAX_KEPT_ANSWER_LENGTH) }
      current = undefined
      drafts.discard(runId)
      unsent.steps = [...(unsent.steps ?? []), step]
      if (charge !== undefined) unsent.charge = charge
      sendSoon()
    },
    setDraft(text) {
      if (current?.kind !== 'model') return
      const { number } = current
      const shown = (): string => excerpt(visibleDraft(redact.unfinished(text)), MAX_RESULT_LENGTH)
      drafts.update(runId, () => ({ runId, number, answer: shown() || null }))
    },
    flush: async () => void (await send()),
  }
}
