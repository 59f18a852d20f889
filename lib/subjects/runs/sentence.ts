import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { isCode } from '@/lib/protocol/text'
import { describeDayOff } from './day-off'
import type { RunRow, Wait } from './row'
import type { RunReason } from './states'

const QUEUE_REASONS = ['overlap', 'no_capacity', 'action_rate', 'frozen'] as const satisfies RunReason[]
/** With these, the detail is Studio's own account of a built-in run, and not something that an agent said. */
const TOLD_BY_STUDIO: RunReason[] = ['provider_error', 'step_limit', 'call_rejected', 'call_expired', 'interrupted']

type Described = Pick<RunRow, 'reason' | 'detail'> & Partial<Pick<RunRow, 'state' | 'waitsFor'>>

/** Why a run waits or ended as it did, followed by the agent's or the reviewer's own words. */
export function describeRun({ state, reason, detail, waitsFor }: Described, locale: Locale): string | null {
  // The same reasons also end runs, so a run that still waits has sentences of its own, in the present.
  const queuedFor = state === 'queued' && QUEUE_REASONS.find((queueReason) => queueReason === reason)
  if (queuedFor) return say(locale, `reasons.waiting.${queuedFor}`)
  const cause =
    waitsFor && (reason === 'awaiting' || reason === 'overlap')
      ? say(locale, `reasons.person.${reason}`, { what: describeWait(waitsFor, locale) })
      : reason && say(locale, `reasons.sentence.${reason}`)
  if (reason === 'excluded' && detail) return `${cause} ${describeDayOff(detail, locale)}`
  if (reason?.startsWith('secret_') && detail) return `${cause} ${say(locale, 'reasons.secretNames', { detail })}`
  if (reason && TOLD_BY_STUDIO.includes(reason)) return [cause, detail].filter(Boolean).join(' ')
  const quoted = detail && say(locale, `reasons.${kindOfDetail(reason, detail)}`, { text: detail })
  return [cause, quoted].filter(Boolean).join(' ') || null
}

function kindOfDetail(reason: RunReason | null, detail: string): 'note' | 'code' | 'details' | 'said' {
  if (reason === 'rejected') return 'note'
  if (isCode(detail)) return 'code'
  // A limit's detail is Studio's own for a built-in run, and the agent's for any other.
  return reason === 'token_budget' || reason === 'cost_budget' ? 'details' : 'said'
}

export function describeWait({ kind, title = '' }: Wait, locale: Locale): string {
  return say(locale, `reasons.waitsFor.${kind}`, { title })
}

export function describeStopFailure(
  { stopFailure: reason, stopDetail: detail }: Pick<RunRow, 'stopFailure' | 'stopDetail'>,
  locale: Locale,
): string | null {
  if (!reason) return null
  const refused = reason === 'refused'
  const cause = describeRun({ reason: refused ? null : reason, detail }, locale)
  return [say(locale, refused ? 'runs.run.stopRefused' : 'runs.run.stopFailed'), cause].filter(Boolean).join(' ')
}
