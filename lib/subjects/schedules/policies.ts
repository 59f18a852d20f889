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
