import type { SettingFlags } from '@/lib/settings/settings'
import { createOperatorResetLink } from '@/lib/subjects/people/operator'
import { type OutputOptions, print } from './output'
import { withStudio } from './with-studio'

export async function resetPassword(email: string, options: SettingFlags & OutputOptions): Promise<void> {
  const issued = await withStudio(options, (studio) => createOperatorResetLink(studio, email))
  print(options, issued, [
    `With Studio running, this link sets a new password. It works once, until ${issued.expiresAt}.`,
    `  ${issued.link}`,
  ])
}
