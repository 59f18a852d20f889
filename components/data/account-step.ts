'use server'

import { cookies, headers } from 'next/headers'
import { getLocale } from 'next-intl/server'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'
import { LOCALES } from '@/lib/base/locale'
import { type AccountSteps, getRuntime, type Result } from '@/lib/server/runtime'

export type StepName = keyof AccountSteps
export type StepInput<Name extends StepName> = Parameters<AccountSteps[Name]>[2]
export type StepOutput<Name extends StepName> = Extract<Awaited<ReturnType<AccountSteps[Name]>>, { ok: true }>['value']

/** The server action behind what a person does outside any workspace. Each step checks its caller and its input. */
export async function accountStep<Name extends StepName>(
  name: Name,
  input: StepInput<Name>,
): Promise<Result<StepOutput<Name>>> {
  const requestHeaders = await headers()
  const { account } = getRuntime()
  if (!Object.hasOwn(account, name)) throw new Error('Unknown account step.')
  // The cookies hold the session, which scripts must not see.
  const { cookies: changed, ...result } = await account[name](requestHeaders, await getLocale(), input as never)
  const jar = await cookies()
  for (const cookie of changed) jar.set(cookie)
  if (changed.length > 0) await saveChosenLanguage(requestHeaders)
  return result as Result<StepOutput<Name>>
}

/** Does nothing until the step that completes a sign-in. */
async function saveChosenLanguage(requestHeaders: Headers): Promise<void> {
  const jar = await cookies()
  const locale = LOCALES.find((known) => known === jar.get(PREFERENCE_COOKIES.localeToSave)?.value)
  if (!locale) return
  const nextRequest = new Headers(requestHeaders)
  const pairs = jar.getAll().map(({ name, value }) => `${name}=${encodeURIComponent(value)}`)
  nextRequest.set('cookie', pairs.join('; '))
  const { ok } = await getRuntime().account.updateProfile(nextRequest, locale, { locale })
  if (ok) jar.delete(PREFERENCE_COOKIES.localeToSave)
}
