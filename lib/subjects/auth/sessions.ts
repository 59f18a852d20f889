import { isAPIError } from 'better-auth/api'
import { parseSetCookieHeader, toCookieOptions } from 'better-auth/cookies'
import type { AuthStudio } from './auth'
import type { Cookie } from './cookie'
import { type SignInMethod, type Standing, standingOf } from './session-rules'

export interface Session {
  id: string
  userId: string
  method: SignInMethod
  createdAt: Date
}

/** The request's session, if it has that standing. One that waits for a code is no session to any other caller. */
export async function readSession(
  studio: AuthStudio,
  headers: Headers,
  standing: Exclude<Standing, 'ended'> = 'open',
): Promise<Session | null> {
  const found = await studio.auth.api.getSession({ headers }).catch((error: unknown) => {
    // better-auth wraps a database outage in an error of its own.
    throw isAPIError(error) && error.body?.cause ? error.body.cause : error
  })
  if (!found) return null
  const { id, userId, method, createdAt, passedSecondFactor } = found.session
  const session = { id, userId, method: method as SignInMethod, createdAt }
  const factor = {
    passedSecondFactor: Boolean(passedSecondFactor),
    hasSecondFactor: Boolean(found.user.twoFactorEnabled),
  }
  // better-auth dates sessions by the host's clock.
  return standingOf({ ...session, ...factor }, studio.settings.sso, new Date()) === standing ? session : null
}

/** Null when the address or the password is wrong; both take the same time. */
export async function startSessionByPassword(
  studio: AuthStudio,
  email: string,
  password: string,
): Promise<{ userId: string; token: string; cookies: Cookie[] } | null> {
  try {
    const { headers, response } = await studio.auth.api.signInEmail({ body: { email, password }, returnHeaders: true })
    return { userId: response.user.id, token: response.token, cookies: toCookies(headers) }
  } catch (error) {
    if (isAPIError(error) && error.status === 'UNAUTHORIZED') return null
    throw error
  }
}

export async function startSession(studio: AuthStudio, userId: string, method: SignInMethod): Promise<Cookie[]> {
  return toCookies((await studio.auth.api.startSession({ body: { userId, method }, returnHeaders: true })).headers)
}

/** Starts the session that takes this one's place once a code has been given. The caller ends the old one. */
export async function passSecondFactor(studio: AuthStudio, { userId, method, createdAt }: Session): Promise<Cookie[]> {
  const body = { userId, method, createdAt, passedSecondFactor: true }
  return toCookies((await studio.auth.api.startSession({ body, returnHeaders: true })).headers)
}

export async function endSession(studio: AuthStudio, headers: Headers): Promise<Cookie[]> {
  return toCookies((await studio.auth.api.signOut({ headers, returnHeaders: true })).headers)
}

export function toCookies(headers: Headers): Cookie[] {
  return [...parseSetCookieHeader(headers.get('set-cookie') ?? '')].map(([name, attributes]) => {
    const { maxAge, path, httpOnly, secure, sameSite } = toCookieOptions(attributes)
    return { name, value: attributes.value, maxAge, path, httpOnly, secure, sameSite }
  })
}
