import { without } from 'es-toolkit'
import type { Schedule } from '@/lib/db/client'

export const DEFAULT_POLICIES = {
  overlap: 'skip',
  missed: 'latest',
  catchUpSeconds: null,
  pauseAfterFailures: null,
  retry: null,
  timeoutSeconds: null,
  spreadSeconds: 0,
  startsAt: null,
  endsAt: null,
  calendarIds: [],
  onDayOff: 'skip',
  estimatedTokens: null,
  deliver: null,
  includePreviousResult: false,
} satisfies Partial<Schedule>

export type PolicyName = keyof typeof DEFAULT_POLICIES

/** The name of every policy but these, so that a new policy needs no other list. */
export function policiesExcept<Name extends PolicyName>(...names: Name[]): Exclude<PolicyName, Name>[] {
  return without(Object.keys(DEFAULT_POLICIES), ...names) as Exclude<PolicyName, Name>[]
}
