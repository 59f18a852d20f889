'use server'

import { cookies, headers } from 'next/headers'
import { getLocale } from 'next-intl/server'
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
  return result as Result<StepOutput<Name>>
}
