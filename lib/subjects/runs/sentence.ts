import { compact } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { isCode } from '@/lib/protocol/text'
import { describeDayOff } from './day-off'
import type { RunRow, Wait } from './row'
import type { RunReason } from './states'

const QUEUE_REASONS = ['overlap', 'no_capacity', 'action_rate', 'frozen'] as const satisfies RunReason[]

/** Puts a reason's general sentence and a run's detail together. */
type Wording = (sentence: string, detail: string, locale: Locale) => string

/** An agent's words are the cause, so they come first: a list shows only a line or two. A code explains nothing. */
const asQuote: Wording = (sentence, text, locale) =>
  say(locale, isCode(text) ? 'reasons.withCode' : 'reasons.withQuote', { sentence, text })

/** Studio's own account of a built-in run is whole, and more exact than the general sentence. */
const asAccount: Wording = (_, account) => account

const asSecretNames: Wording = (sentence, detail, locale) =>
  `${sentence} ${say(locale, 'reasons.secretNames', { detail })}`

/** The reason alone says what a detail holds. With any reason that is not listed, it is quoted. */
const WORDINGS: Partial<Record<RunReason, Wording>> = {
  provider_error: asAccount,
  step_limit: asAccount,
  call_rejected: asAccount,
  call_expired: asAccount,
  interrupted: asAccount,
  secret_missing: asSecretNames,
  secret_in_prompt: asSecretNames,
  excluded: (sentence, name, locale) => `${sentence} ${describeDayOff(name, locale)}`,
  rejected: (sentence, text, locale) => `${sentence} ${say(locale, 'reasons.note', { text })}`,
  stopped: (sentence) => sentence,
}

type Described = Pick<RunRow, 'reason' | 'detail'> & Partial<Pick<RunRow, 'state' | 'waitsFor' | 'stoppedBy'>>

/** Why a run waits or ended as it did, with the most exact cause first. */
export function describeRun(run: Described, locale: Locale): string | null {
  const { state, reason, detail } = run
  // The same reasons also end runs, so a run that still waits has sentences of its own, in the present.
  const queuedFor = state === 'queued' && QUEUE_REASONS.find((queueReason) => queueReason === reason)
  if (queuedFor) return say(locale, `reasons.waiting.${queuedFor}`)
  if (!reason) return detail && say(locale, 'reasons.said', { text: detail })
  const sentence = describeReason(reason, run, locale)
  return detail ? (WORDINGS[reason] ?? asQuote)(sentence, detail, locale) : sentence
}

function describeReason(reason: RunReason, { waitsFor, stoppedBy }: Described, locale: Locale): string {
  if (reason === 'stopped' && stoppedBy) return say(locale, 'reasons.stoppedBy', { name: stoppedBy })
  return waitsFor && (reason === 'awaiting' || reason === 'overlap')
    ? say(locale, `reasons.person.${reason}`, { what: describeWait(waitsFor, locale) })
    : say(locale, `reasons.sentence.${reason}`)
}

export function describeWait({ kind, title = '' }: Wait, locale: Locale): string {
  return say(locale, `reasons.waitsFor.${kind}`, { title })
}

/** The cause of a failed call to an agent, and then its `outcome`. With no reason, the outcome says it all. */
export function describeFailedCall(outcome: string, { reason, detail }: Described, locale: Locale): string {
  if (!reason && detail) return asQuote(outcome, detail, locale)
  return compact([describeRun({ reason, detail }, locale), outcome]).join(' ')
}

export function describeStopFailure(
  { stopFailure: reason, stopDetail: detail }: Pick<RunRow, 'stopFailure' | 'stopDetail'>,
  locale: Locale,
): string | null {
  if (!reason) return null
  const refused = reason === 'refused'
  const outcome = say(locale, refused ? 'runs.run.stopRefused' : 'runs.run.stopFailed')
  return describeFailedCall(outcome, { reason: refused ? null : reason, detail }, locale)
}
