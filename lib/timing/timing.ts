export const TIMING_KINDS = ['cron', 'every', 'at', 'after'] as const
export const ON_DAY_OFF = ['skip', 'before', 'after'] as const

export type TimingKind = (typeof TIMING_KINDS)[number]
export type OnDayOff = (typeof ON_DAY_OFF)[number]

/** When a schedule is due, tidied and as stored. Exactly one of the four kinds is set. */
export interface Timing {
  cron?: string | null
  /** Such as `90m`, `6h`, `3d` or `2w`, counted from `startsAt`. */
  every?: string | null
  at?: Date | null
  /** The schedule that it follows. */
  after?: string | null
  timezone: string
  /** Both dates are inclusive. */
  startsAt?: Date | null
  endsAt?: Date | null
  onDayOff?: OnDayOff
}

/** With the days that stay as they were, since a change came too late for them. */
export interface PinnedTiming extends Timing {
  pinnedDays?: string[]
}

/** Every field of a timing, as schedules and their periods store them. */
export const TIMING_FIELDS = [...TIMING_KINDS, 'timezone', 'startsAt', 'endsAt', 'onDayOff'] as const

/** Whether its slots are moved off weekends and days off. */
export function isMoved({ onDayOff = 'skip' }: Pick<Timing, 'onDayOff'>): boolean {
  return onDayOff !== 'skip'
}

/** Whether it names a working day of the month. */
export function countsWorkingDays({ cron }: Pick<Timing, 'cron'>): boolean {
  return Boolean(cron?.includes('WD'))
}

/** Whether days off decide when its slots are, and not only whether they run. */
export function dependsOnDaysOff(timing: Pick<Timing, 'cron' | 'onDayOff'>): boolean {
  return isMoved(timing) || countsWorkingDays(timing)
}

/** The same for timings that have the same slots, given the same days off. */
export function keyOf(timing: PinnedTiming): string {
  return [...TIMING_FIELDS.map((field) => timing[field]?.valueOf()), timing.pinnedDays].join('|')
}
