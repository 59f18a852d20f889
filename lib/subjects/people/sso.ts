import type { SsoSettings } from '@/lib/settings/sso'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { beginAuthorization, type Callback, completeAuthorization } from '@/lib/subjects/auth/oidc'
import { startSession } from '@/lib/subjects/auth/sessions'
import { SsoError } from '@/lib/subjects/auth/sso-problems'
import { throttleFailures } from '@/lib/subjects/auth/throttle'
import type { SsoTurn } from './account-types'
import { recordSignIn } from './sign-in'
import { accountFor } from './sso-accounts'
import { networkOfVisit, type Outcome, type Visit } from './visitor'

export function startSso(studio: AuthStudio, visit: Visit, { next }: { next: string }): Promise<Outcome<SsoTurn>> {
  return takeTurn(studio, visit, async (sso) => {
    const { url, cookies } = await beginAuthorization(studio, sso, next)
    return { value: { goTo: url }, cookies }
  })
}

export function finishSso(studio: AuthStudio, visit: Visit, callback: Callback): Promise<Outcome<SsoTurn>> {
  return takeTurn(studio, visit, async (sso) => {
    const { identity, next, cookies } = await completeAuthorization(studio, sso, visit.headers, callback)
    const user = await studio.db.$transaction(async (tx) => {
      const now = studio.clock.now()
      const account = await accountFor(tx, now, sso, identity, visit.locale)
      await recordSignIn(tx, now, account, 'sso')
      return account
    })
    return { value: { goTo: next }, cookies: [...cookies, ...(await startSession(studio, user.id, 'sso'))] }
  })
}

async function takeTurn(
  studio: AuthStudio,
  visit: Visit,
  turn: (sso: SsoSettings) => Promise<Outcome<SsoTurn>>,
): Promise<Outcome<SsoTurn>> {
  const { sso } = studio.settings
  if (!sso) return { value: { problem: 'off' } }
  try {
    return await throttleFailures(studio, [['ssoFromAddress', networkOfVisit(visit)]], () => turn(sso))
  } catch (error) {
    if (!(error instanceof SsoError)) throw error
    studio.log.warn({ problem: error.problem, detail: error.message }, 'A single sign-on did not go through')
    return { value: { problem: error.problem } }
  }
}
