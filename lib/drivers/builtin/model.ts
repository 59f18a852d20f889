import type { Clock } from '@/lib/base/clock'
import type { Phrase } from '@/lib/base/phrase'
import { later, MINUTE, SECOND } from '@/lib/base/time'
import {
  type CallOutcome,
  callModel,
  type ModelReply,
  type ModelRequest,
  workaroundsOf,
} from '@/lib/drivers/models/call'
import { type Input, measureInput } from '@/lib/drivers/models/input-size'
import { writtenBy } from '@/lib/drivers/models/prompt'
import { inputOf, totalOf } from '@/lib/drivers/models/usage'
import { workaroundFor } from '@/lib/drivers/models/workarounds'
import type { ReasoningEffort } from '@/lib/subjects/agents/builtin-definition'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { type Allowance, MAX_OUTPUT_TOKENS } from './allowance'
import { failure, isOutOfBudget } from './ending'
import type { Reservation } from './reservation'

/** A fault that is not the provider being busy is seldom mended by waiting, and some such tries are paid for. */
export const MAX_FAILED_ATTEMPTS = 6
export const MAX_PAID_ATTEMPTS = 3
const LONGEST_BACKOFF_MS = 30 * SECOND
const LONGEST_WAIT_BEFORE_FALLBACK_MS = 2 * MINUTE
/** The last try comes this long before the run's timeout, so that the run ends with the provider's error. */
const LAST_TRY_MARGIN_MS = 5 * SECOND

export type Question = Input & Pick<ModelRequest, 'onText'>

export interface Reply extends ModelReply, Pick<ModelTarget, 'provider' | 'model'>, Pick<Reservation, 'rationedBy'> {
  /** What the question turned out to cost, cached or not. */
  inputTokens: number
}

export interface Line {
  target: ModelTarget
  fallback?: ModelTarget | null
  maxOutputTokens?: number
  reasoningEffort?: ReasoningEffort
  /** When the run times out. */
  deadline: Date
  clock: Clock
  allowance: Allowance
  signal: AbortSignal
}

interface Patience {
  /** No request begins later than this. */
  retryUntil: Date
  /** A request to which the model has written nothing by then is given up. */
  silentUntil?: Date
}

interface Unanswered {
  /** Why the last request failed. */
  why: Phrase
  /** Why the last request that cost tokens failed. */
  paidFor?: Phrase
}

/** Gets one reply, from the model or else from its fallback. Throws `JobEnded` when neither gives one. */
export async function askModel(line: Line, question: Question): Promise<Reply> {
  const { target, fallback, deadline, clock } = line
  // A conversation that has moved to the fallback stays there, or each of its steps would wait out the same outage.
  const lastReply = question.messages.findLast(({ role }) => role === 'assistant')
  const [first, second] = fallback && writtenBy(lastReply, fallback) ? [fallback, target] : [target, fallback]

  let paidFor: Phrase | undefined
  if (second) {
    // The second model is left at least half of the time.
    const now = clock.now()
    const halfMs = (deadline.getTime() - now.getTime()) / 2
    const retryUntil = later(now, Math.min(halfMs, LONGEST_WAIT_BEFORE_FALLBACK_MS))
    const outcome = await askWithRetries(line, first, question, { retryUntil, silentUntil: later(now, halfMs) })
    if ('text' in outcome) return outcome
    paidFor = outcome.paidFor
  }
  const retryUntil = later(deadline, -LAST_TRY_MARGIN_MS)
  const outcome = await askWithRetries(line, second ?? first, question, { retryUntil }, paidFor)
  if ('text' in outcome) return outcome
  throw failure(outcome.why)
}

/** Every request has a reservation of its own. */
async function askWithRetries(
  line: Line,
  target: ModelTarget,
  question: Question,
  { retryUntil, silentUntil }: Patience,
  paidForEarlier?: Phrase,
): Promise<Reply | Unanswered> {
  const { clock, allowance, signal, reasoningEffort, maxOutputTokens: limit = MAX_OUTPUT_TOKENS } = line
  const { provider, model } = target
  const input = await measureInput(question, target)
  let workarounds = workaroundsOf(target, question.messages)
  let paidFor = paidForEarlier
  const counts = { all: 0, failed: 0, paid: 0 }

  for (;;) {
    signal.throwIfAborted()
    const { maxOutputTokens, rationedBy, settle } = await allowance
      .reserve(input, limit, target)
      .catch((error: unknown) => {
        // The budget is not to blame when the provider's own failures have used it up.
        throw paidFor && isOutOfBudget(error) ? failure(paidFor) : error
      })
    const request = { ...question, inputTokens: input.estimate, maxOutputTokens, reasoningEffort, workarounds, signal }
    const outcome = await (silentUntil
      ? callUnlessSilent(clock, silentUntil, target, request)
      : callModel(target, request))
    const { usage } = outcome
    settle(usage, 'fault' in outcome ? outcome.fault.toPhrase(target) : outcome.text)
    if (!('fault' in outcome)) {
      return { ...outcome, provider, model, inputTokens: inputOf(usage), rationedBy }
    }

    signal.throwIfAborted()
    const { fault } = outcome
    const why = fault.toPhrase(target)
    const isPaid = totalOf(usage) > 0
    const workaround = workaroundFor(fault, workarounds)
    if (workaround) workarounds = [...workarounds, workaround]
    if (workaround && !isPaid) continue
    if (isPaid) paidFor = why

    counts.all++
    if (isPaid) counts.paid++
    if (fault.outlook !== 'busy') counts.failed++
    const now = clock.now()
    const leftMs = retryUntil.getTime() - now.getTime()
    const askedMs = fault.retryAfterMs(now)
    const isSpent = counts.paid === MAX_PAID_ATTEMPTS || counts.failed === MAX_FAILED_ATTEMPTS
    if (fault.outlook === 'lasting' || isSpent || askedMs >= leftMs) return { why, paidFor }
    await clock.sleep(Math.min(Math.max(backoffMs(counts.all), askedMs), leftMs), signal)
  }
}

/** It varies a little, so that runs which were refused together do not come back together. */
function backoffMs(attempt: number): number {
  return Math.round(Math.min(SECOND * 2 ** attempt, LONGEST_BACKOFF_MS) * (1 - Math.random() / 10))
}

async function callUnlessSilent(
  clock: Clock,
  until: Date,
  target: ModelTarget,
  request: ModelRequest,
): Promise<CallOutcome> {
  const call = new AbortController()
  const timer = new AbortController()
  const stop = (): void => call.abort()
  request.signal.addEventListener('abort', stop)
  if (request.signal.aborted) stop()
  void clock.until(until, timer.signal).then(() => timer.signal.aborted || stop())
  try {
    return await callModel(target, { ...request, signal: call.signal, onOutput: () => timer.abort() })
  } finally {
    timer.abort()
    request.signal.removeEventListener('abort', stop)
  }
}
