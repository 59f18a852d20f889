import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import type { Tx } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'
import type { SsoSettings } from '@/lib/settings/sso'

/** What better-auth files a password under, among a person's ways to sign in. */
export const PASSWORD_PROVIDER = 'credential'

/** A subject means something only to its own issuer, so after a change of provider people are linked afresh. */
export function providerIdOf({ issuer }: SsoSettings): string {
  return `oidc ${issuer}`
}

/**
 * Why no password may be used or set: by anyone, or by the person who has these ways to sign in. Studio never proves
 * an address itself, so a password beside single sign-on could belong to the admin who made the account's link.
 */
export function passwordRefusal({ sso }: Pick<Settings, 'sso'>, providerIds: string[] = []): Refusal {
  if (sso?.required) return new StudioError('forbidden', 'auth.passwordsClosed')
  return sso && providerIds.includes(providerIdOf(sso)) ? new StudioError('forbidden', 'auth.usesSso') : null
}

export async function providerIdsOf(tx: Tx, userId: string): Promise<string[]> {
  const rows = await tx.account.findMany({ where: { userId }, select: { providerId: true } })
  return rows.map(({ providerId }) => providerId)
}

export async function passwordHashOf(tx: Tx, email: string): Promise<string | null> {
  return (await tx.account.findFirst({ where: { user: { email }, providerId: PASSWORD_PROVIDER } }))?.password ?? null
}
