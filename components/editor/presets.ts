import { fromCron, type Preset } from '@/lib/cron/presets'

export const PRESET_KINDS = [
  'minutes',
  'hourly',
  'hours',
  'daily',
  'weekly',
  'monthlyDay',
  'monthlyWeekday',
  'workingDay',
] as const

/** A preset of the kind, which keeps the expression's time of day where both have one. */
export function presetOfKind(kind: Preset['kind'], cron: string): Preset {
  const { hour, minute } = { hour: 9, minute: 0, ...fromCron(cron) }
  switch (kind) {
    case 'minutes':
      return { kind, every: 15 }
    case 'hourly':
      return { kind, minute }
    case 'hours':
      return { kind, every: 6, minute }
    case 'daily':
      return { kind, hour, minute }
    case 'weekly':
      return { kind, weekdays: [1, 2, 3, 4, 5], hour, minute }
    case 'monthlyDay':
      return { kind, day: 1, hour, minute }
    case 'workingDay':
      return { kind, nth: 'last', hour, minute }
    case 'monthlyWeekday':
      return { kind, week: 1, weekday: 1, hour, minute }
  }
}
