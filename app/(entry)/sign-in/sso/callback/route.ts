import { pick } from 'es-toolkit'
import { redirect } from 'next/navigation'
import type { NextRequest } from 'next/server'
import { accountStep } from '@/components/data/account-step'
import { returnPath } from '@/components/entry/landing'
import { follow } from '../turn'

export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const callback = pick(Object.fromEntries(nextUrl.searchParams), ['state', 'code', 'iss', 'error'])
  redirect(returnPath(follow(await accountStep('finishSso', callback))))
}
