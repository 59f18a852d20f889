import { countBy } from 'es-toolkit'
import type { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'

export function countRefusals(refusals: StudioError[], locale: Locale): { message: string; count: number }[] {
  const counts = countBy(refusals, (refusal) => refusal.toBody(locale).message)
  return Object.entries(counts).map(([message, count]) => ({ message, count }))
}
