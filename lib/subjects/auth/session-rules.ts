import { DAY, later, MINUTE } from '@/lib/base/time'
import type { SsoSettings } from '@/lib/settings/sso'

/** How a session began. `host` is a link that the operator made. */
export const SIGN_IN_METHODS = ['password', 'sso', 'host'] as const

export type SignInMethod = (typeof SIGN_IN_METHODS)[number]

/** Short, so that someone whom the provider no longer knows is soon out. */
const SSO_SESSION_LIFETIME = DAY
const TIME_TO_GIVE_CODE = 10 * MINUTE

export interface SessionFacts {
  method: SignInMethod
  createdAt: Date
  passedSecondFactor: boolean
  hasSecondFactor: boolean
}

export type Standing = 'open' | 'awaits_code' | 'ended'

/**
 * What a stored session is worth. It is asked on every request, so a new requirement holds for sessions that exist
 * already, and no way of signing in can leave out the second factor.
 */
export function standingOf(session: SessionFacts, sso: Pick<SsoSettings, 'required'> | undefined, now: Date): Standing {
  const { method, createdAt, passedSecondFactor, hasSecondFactor } = session
  if (method === 'password' && sso?.required) return 'ended'
  if ((method === 'sso' || sso?.required) && now >= later(createdAt, SSO_SESSION_LIFETIME)) return 'ended'
  if (passedSecondFactor || !hasSecondFactor) return 'open'
  return now < later(createdAt, TIME_TO_GIVE_CODE) ? 'awaits_code' : 'ended'
}
