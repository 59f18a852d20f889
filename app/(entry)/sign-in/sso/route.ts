import { redirect } from 'next/navigation'
import type { NextRequest } from 'next/server'
import { accountStep } from '@/components/data/account-step'
import { returnPath } from '@/components/entry/landing'
import { follow } from './turn'

export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const next = returnPath(nextUrl.searchParams.get('next') ?? undefined)
  redirect(follow(await accountStep('startSso', { next }), next))
}
