import type { SsoSettings } from '@/lib/settings/sso'
import type { Identity } from '@/lib/subjects/auth/oidc'
import { SsoError } from '@/lib/subjects/auth/sso-problems'
import { emailSchema } from './schemas'

/** The address that the provider vouches for, as Studio stores it. Checked at every sign-in, not only the first. */
export function trustedAddress(
  { domains }: Pick<SsoSettings, 'domains'>,
  { email, isVerified }: Pick<Identity, 'email' | 'isVerified'>,
): string {
  const address = emailSchema.safeParse(email).data
  // Lower-casing turns some other letters into plain ones, such as the kelvin sign into k.
  if (!address || !isVerified || /\P{ASCII}/u.test(email)) throw new SsoError('unverified')
  const domain = address.slice(address.lastIndexOf('@') + 1)
  if (domains.length > 0 && !domains.includes(domain)) throw new SsoError('domain', `${domain} is not allowed`)
  return address
}
