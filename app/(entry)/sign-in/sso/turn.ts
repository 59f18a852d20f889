import { redirect } from 'next/navigation'
import type { Result, SsoTurn } from '@/lib/server/runtime'

/** The address that a turn of single sign-on leads to. A problem leads back to the sign-in page, which words it. */
export function follow(turn: Result<SsoTurn>, next = '/'): string {
  const value = turn.ok ? turn.value : { problem: turn.status === 429 ? 'tooMany' : 'failed' }
  if ('goTo' in value) return value.goTo
  redirect(`/sign-in?${new URLSearchParams({ problem: value.problem, ...(next !== '/' && { next }) })}`)
}
