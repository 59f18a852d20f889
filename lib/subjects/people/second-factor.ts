import { z } from 'zod'
import { invalid, StudioError } from '@/lib/base/errors'
import { parseInput } from '@/lib/base/input'
import type { Tx, User } from '@/lib/db/client'
import type { Author } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { passSecondFactor, readSession, type Session } from '@/lib/subjects/auth/sessions'
import { liftCodeLock, throttleFailures } from '@/lib/subjects/auth/throttle'
import {
  type CodeKind,
  createTotpSecret,
  isAppCode,
  readRecoveryCodes,
  replaceRecoveryCodes,
  spendCode,
} from '@/lib/subjects/auth/totp'
import type { RecoveryCodes, Security } from './account-types'
import { passwordHashOf, passwordRefusal, providerIdsOf } from './password-rules'
import { checkPassword } from './passwords'
import { passwordSchema } from './schemas'
import { recordSignIn } from './sign-in'
import { auditAccount, authorOf } from './users'
import { type Outcome, signedOut, type Visit } from './visitor'

interface Proof {
  password?: string
  code: string
}

export async function readSecurity(studio: AuthStudio, visit: Visit): Promise<Outcome<Security>> {
  const { user } = await requireHolder(studio, visit)
  const refusal = passwordRefusal(studio.settings, await providerIdsOf(studio.db, user.id))
  return {
    value: {
      hasPassword: (await passwordHashOf(studio.db, user.email)) !== null,
      whyNoPassword: refusal?.toBody(visit.locale).message ?? null,
      recoveryCodesLeft: user.twoFactorEnabled ? (await readRecoveryCodes(studio, user.id)).length : null,
    },
  }
}

export async function beginSecondFactor(
  studio: AuthStudio,
  visit: Visit,
  { password }: { password?: string },
): Promise<Outcome<{ uri: string }>> {
  const { user } = await requireHolder(studio, visit, { hasSecondFactor: false })
  await checkPasswordIfAny(studio, visit, user, password)
  return { value: { uri: await createTotpSecret(studio, visit.headers, password) } }
}

/** Signs the person's other browsers out, since none of them has given a code. */
export async function confirmSecondFactor(
  studio: AuthStudio,
  visit: Visit,
  { code }: { code: string },
): Promise<Outcome<RecoveryCodes>> {
  const { user, session } = await requireHolder(studio, visit, { hasSecondFactor: false })
  if (!isAppCode(code)) throw invalid('code', 'auth.wrongCode')
  await checkCode(studio, visit, user, code)
  await studio.db.$transaction(async (tx) => {
    await tx.session.deleteMany({ where: { userId: user.id } })
    await auditAccount(tx, authorOf(user), studio.clock.now(), user, { action: 'account.second_factor_on' })
  })
  const cookies = await passSecondFactor(studio, session)
  return { value: { codes: await readRecoveryCodes(studio, user.id) }, cookies }
}

/** The address of the account whose sign-in waits for a code, if any. */
export async function readChallenge(studio: AuthStudio, visit: Visit): Promise<Outcome<{ email: string } | null>> {
  const session = await readSession(studio, visit.headers, 'awaits_code')
  const where = session && { id: session.userId }
  return { value: where && (await studio.db.user.findUniqueOrThrow({ where, select: { email: true } })) }
}

export async function answerChallenge(
  studio: AuthStudio,
  visit: Visit,
  { code }: { code: string },
): Promise<Outcome<null>> {
  const session = await readSession(studio, visit.headers, 'awaits_code')
  if (!session) {
    // Another tab has given the code.
    if (await readSession(studio, visit.headers)) return { value: null }
    throw new StudioError('unauthenticated', 'auth.codeTooLate')
  }
  const user = await studio.db.user.findUniqueOrThrow({ where: { id: session.userId } })
  const kind = await checkCode(studio, visit, user, code)
  await studio.db.$transaction(async (tx) => {
    // A reset of the password or of the second factor may have ended the session meanwhile.
    if ((await tx.session.deleteMany({ where: { id: session.id } })).count === 0) throw signedOut()
    await recordSignIn(tx, studio.clock.now(), user, session.method, kind)
  })
  return { value: null, cookies: await passSecondFactor(studio, session) }
}

export async function renewRecoveryCodes(
  studio: AuthStudio,
  visit: Visit,
  proof: Proof,
): Promise<Outcome<RecoveryCodes>> {
  const { user } = await requireProof(studio, visit, proof)
  const codes = await replaceRecoveryCodes(studio, visit.headers, proof.password)
  await auditAccount(studio.db, authorOf(user), studio.clock.now(), user, { action: 'account.recovery_codes_renewed' })
  return { value: { codes } }
}

/** Allowed even where one is required, to move to a new phone: that workspace stays shut until there is another. */
export async function turnOffSecondFactor(studio: AuthStudio, visit: Visit, proof: Proof): Promise<Outcome<null>> {
  const { user, session } = await requireProof(studio, visit, proof)
  await studio.db.$transaction((tx) => removeSecondFactor(tx, authorOf(user), studio.clock.now(), user, session.id))
  return { value: null }
}

/** Ends the person's other sessions too: one may be on the lost phone, and one that waits for a code would now open. */
export async function removeSecondFactor(
  tx: Tx,
  author: Author,
  now: Date,
  user: User,
  keptSessionId?: string,
): Promise<void> {
  const { id: userId } = user
  await tx.user.update({ where: { id: userId }, data: { twoFactorEnabled: false, updatedAt: now } })
  await tx.twoFactor.deleteMany({ where: { userId } })
  await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } })
  await tx.session.updateMany({ where: { userId }, data: { passedSecondFactor: false } })
  await liftCodeLock(tx, userId)
  const action = author.userId === userId ? 'account.second_factor_off' : 'account.second_factor_reset'
  await auditAccount(tx, author, now, user, { action })
}

interface Holder {
  user: User
  session: Session
}

async function requireHolder(
  studio: AuthStudio,
  visit: Visit,
  expected?: { hasSecondFactor: boolean },
): Promise<Holder> {
  const session = await readSession(studio, visit.headers)
  if (!session) throw signedOut()
  const user = await studio.db.user.findUniqueOrThrow({ where: { id: session.userId } })
  if (expected && expected.hasSecondFactor !== user.twoFactorEnabled) {
    throw new StudioError('conflict', user.twoFactorEnabled ? 'auth.hasSecondFactor' : 'auth.noSecondFactor')
  }
  return { user, session }
}

async function requireProof(studio: AuthStudio, visit: Visit, { password, code }: Proof): Promise<Holder> {
  const holder = await requireHolder(studio, visit, { hasSecondFactor: true })
  await checkPasswordIfAny(studio, visit, holder.user, password)
  await checkCode(studio, visit, holder.user, code)
  return holder
}

async function checkPasswordIfAny(studio: AuthStudio, visit: Visit, user: User, given?: string): Promise<void> {
  if (!(await passwordHashOf(studio.db, user.email))) return
  const { password } = parseInput(z.object({ password: passwordSchema }), { password: given })
  await checkPassword(studio, visit, user, password, 'password')
}

/** Wrong codes count against the account, whatever the client: only someone past the first step can give one. */
function checkCode(studio: AuthStudio, { headers }: Visit, { id }: User, code: string): Promise<CodeKind> {
  return throttleFailures(studio, [['codeOfAccount', id]], async () => {
    const verdict = await spendCode(studio, headers, id, code)
    if (verdict === 'wrong') throw invalid('code', 'auth.wrongCode')
    if (verdict === 'used') throw invalid('code', 'auth.usedCode')
    return verdict
  })
}
