import type { SettingFlags } from '@/lib/settings/settings'
import { createOperatorSignInLink, resetSecondFactorAsOperator, unlinkSso } from '@/lib/subjects/people/operator'
import { type OutputOptions, print } from './output'
import { withStudio } from './with-studio'

type Options = SettingFlags & OutputOptions

export async function signInLink(email: string, options: Options): Promise<void> {
  const issued = await withStudio(options, (studio) => createOperatorSignInLink(studio, email))
  print(options, issued, [
    `With Studio running, this link signs in without a password or single sign-on. It works once, until ${issued.expiresAt}.`,
    `  ${issued.link}`,
  ])
}

export async function resetSecondFactor(email: string, options: Options): Promise<void> {
  const changed = await withStudio(options, (studio) => resetSecondFactorAsOperator(studio, email))
  print(options, { changed }, [
    changed
      ? 'The second factor is removed, and the account is signed out everywhere.'
      : 'This account has no second factor. Nothing was changed.',
  ])
}

export async function unlink(email: string, options: Options): Promise<void> {
  const changed = await withStudio(options, (studio) => unlinkSso(studio, email))
  print(options, { changed }, [
    changed
      ? 'The account is unlinked and signed out everywhere. The next single sign-on with its address links it again.'
      : 'This account is not linked to single sign-on. Nothing was changed.',
  ])
}
