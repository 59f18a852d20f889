import { clamp, isEmptyObject } from 'es-toolkit'
import type { Redactor } from '@/lib/base/redact'
import { DAY, later, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { ConversationEntry, RunStep } from '@/lib/db/client'
import { MAX_RESULT_LENGTH } from '@/lib/protocol/job-state'
import { MAX_LABEL_LENGTH } from '@/lib/protocol/text'
import type { Charge } from '@/lib/subjects/runs/cost'
import { type Committer, commitPatiently } from './committer'
import type { Entry, PromptEntry } from './conversation'
import { visibleDraft } from './declaration'
import type { DraftWriter } from './drafts'
import type { CallRequest, Verdict } from './grants'
import type { TakenJob } from './jobs'
import { excerpt } from './report'
import type { Reservation } from './reservation'
import type { JobUpdate, StepRow } from './updates'

const MAX_KEPT_ARGUMENTS_LENGTH = 1000
const MAX_KEPT_ANSWER_LENGTH = 2000
const ENTRIES_PER_PAGE = 50
/** A node that has stalled for longer may have lost its job since the grant, so it asks again. */
const GRANT_LASTS_MS = 10 * SECOND

type StepDetails = Partial<Pick<RunStep, 'provider' | 'model'>> & { tool?: string; arguments?: string }

type StepOutcome = Pick<RunStep, 'status'> &
  Partial<Pick<RunStep, 'inputTokens' | 'cachedInputTokens' | 'cacheWriteTokens' | 'outputTokens' | 'cost'>> & {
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
   * happened. Returns a model call's reservation, or throws `JobEnded` if the job is not to go on. `entry` is appended
   * in the commit that grants the call.
   */
  beginStep(request: CallRequest, details: StepDetails, entry?: Entry): Promise<Reservation | undefined>
  /** Begins the step of a tool call that will not be made, and so needs no grant. */
  beginRefusedStep(details: StepDetails): void
  /** Ends the step under way, if there is one. `charge` replaces a model call's reservation. */
  endStep(outcome: StepOutcome, charge?: Charge): void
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

export async function loadConversation({ db, secrets }: Studio, { runId, entryCount }: TakenJob): Promise<Entry[]> {
  const conversation: Entry[] = []
  for (let from = 0; from < entryCount; from += ENTRIES_PER_PAGE) {
    const page = await db.conversationEntry.findMany({
      where: { runId, position: { gte: from, lt: from + ENTRIES_PER_PAGE } },
      orderBy: { position: 'asc' },
    })
    conversation.push(...page.map(({ sealed }): Entry => JSON.parse(secrets.open(sealed))))
  }
  return conversation
}

export function openJournal(
  studio: JournalStudio,
  job: TakenJob,
  conversation: Entry[],
  redact: Redactor,
  signal: AbortSignal,
): Journal {
  const { clock, secrets, drafts } = studio
  const { runId, agentId, holder } = job
  const keep = (text: string | undefined, maxLength: number): string | undefined =>
    text ? excerpt(redact(text), maxLength) : undefined
  let { stepCount } = job
  let current: StepRow | undefined
  let unsent: Pick<JobUpdate, 'entries' | 'steps' | 'charge'> = {}
  /** Once an update has failed, so does every later one. */
  let lastSent: Promise<Verdict | undefined> = Promise.resolve(undefined)

  function send(next?: JobUpdate['next']): Promise<Verdict | undefined> {
    if (!next && isEmptyObject(unsent)) return lastSent
    const update = { runId, agentId, holder, ...unsent, next }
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

  function sealNext(entry: Entry): ConversationEntry {
    return { runId, position: conversation.length, sealed: secrets.seal(JSON.stringify(entry)) }
  }

  function begin(step: StepRow): void {
    current = step
    stepCount = step.number
  }

  return {
    conversation,
    append(entry) {
      const stored = sealNext(entry)
      conversation.push(entry)
      unsent.entries = [...(unsent.entries ?? []), stored]
      sendSoon()
    },
    async beginStep(request, details, entry) {
      if (request.kind === 'model' && unsent.charge !== undefined) await send()
      const { provider = null, model } = details
      const run = model ? { promptVersion: (conversation[0] as PromptEntry).version, provider, model } : undefined
      for (;;) {
        signal.throwIfAborted()
        const step = newStep(request.kind, details)
        const verdict = (await send({ request, step, run, entry: entry && sealNext(entry) })) as Verdict
        if (verdict.kind === 'refused') throw verdict.end
        if (verdict.kind === 'wait') await clock.until(verdict.until, signal)
        else if (clock.now() <= later(step.startedAt, GRANT_LASTS_MS)) {
          if (entry) conversation.push(entry)
          begin({ ...step, startedAt: clock.now() })
          return verdict.reservation
        }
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
