import { randomBytes, randomInt } from 'node:crypto'
import { betterAuth } from 'better-auth'
import { isAPIError } from 'better-auth/api'
import type { Studio } from '@/lib/context/studio'
import { sharedOptions } from './auth'
import { isFirstUse } from './throttle'

// Each function here takes the headers of a request whose session the caller has checked.

const RECOVERY_CODE_COUNT = 10
/** Nothing that is easily misread from paper. */
const RECOVERY_LETTERS = 'abcdefghjkmnpqrstuvwxyz23456789'
const RECOVERY_CODE_LENGTH = 12

export type CodeKind = 'app' | 'recovery'

/** Returns the `otpauth:` address of a new secret, which counts for nothing until a code has been checked against it. */
export async function createTotpSecret(studio: Studio, headers: Headers, password?: string): Promise<string> {
  const issuer = `Studio (${new URL(studio.settings.url).hostname.replaceAll(':', '.')})`
  const created = await (await openPlugin(studio)).enableTwoFactor({ headers, body: { password, issuer } })
  return (created as { totpURI: string }).totpURI
}

/** Spends a code from the app or a recovery code. The first good code from the app turns the second factor on. */
export async function spendCode(
  studio: Studio,
  headers: Headers,
  userId: string,
  typed: string,
): Promise<CodeKind | 'wrong' | 'used'> {
  const plugin = await openPlugin(studio)
  const code = plainCode(typed)
  try {
    if (!isAppCode(typed)) {
      await plugin.verifyBackupCode({ headers, body: { code: inGroups(code), disableSession: true } })
      return 'recovery'
    }
    await plugin.verifyTOTP({ headers, body: { code } })
  } catch (error) {
    if (isAPIError(error) && error.statusCode < 500) return 'wrong'
    throw error
  }
  // The plugin itself accepts a code again and again for as long as it is current.
  return (await isFirstUse(studio, `${userId} ${code}`)) ? 'app' : 'used'
}

export function isAppCode(typed: string): boolean {
  return /^\d{6}$/.test(plainCode(typed))
}

export async function readRecoveryCodes(studio: Studio, userId: string): Promise<string[]> {
  return (await (await openPlugin(studio)).viewBackupCodes({ body: { userId } })).backupCodes
}

export async function replaceRecoveryCodes(studio: Studio, headers: Headers, password?: string): Promise<string[]> {
  return (await (await openPlugin(studio)).generateBackupCodes({ headers, body: { password } })).backupCodes
}

function plainCode(typed: string): string {
  return typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
}

function inGroups(code: string): string {
  return code.replace(/.{4}(?=.)/g, '$&-')
}

function newRecoveryCodes(): string[] {
  const letter = (): string => RECOVERY_LETTERS[randomInt(RECOVERY_LETTERS.length)] as string
  const code = (): string => inGroups(Array.from({ length: RECOVERY_CODE_LENGTH }, letter).join(''))
  return Array.from({ length: RECOVERY_CODE_COUNT }, code)
}

/** Kept apart from the main better-auth, so that it is loaded only when used, and encrypts with a key of its own. */
async function openPlugin(studio: Studio) {
  const { twoFactor } = await import('better-auth/plugins/two-factor')
  const secretConfig = await readKey(studio)
  return betterAuth({
    ...sharedOptions(studio),
    plugins: [
      twoFactor({ allowPasswordless: true, backupCodeOptions: { customBackupCodesGenerate: newRecoveryCodes } }),
      { id: 'second-factor-key', init: () => ({ context: { secretConfig } }) },
    ],
  }).api
}

async function readKey({ db, secrets }: Studio): Promise<string> {
  const id = 1
  const stored = await db.secondFactorKey.findUnique({ where: { id } })
  if (stored) return secrets.open(stored.sealed)
  const sealed = secrets.seal(randomBytes(32).toString('hex'))
  await db.secondFactorKey.createMany({ data: { id, sealed }, skipDuplicates: true })
  return secrets.open((await db.secondFactorKey.findUniqueOrThrow({ where: { id } })).sealed)
}
