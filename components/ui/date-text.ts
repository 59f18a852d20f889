/** What a half-typed or impossible date reads as, so that it is never taken for no date. */
export const INCOMPLETE_DATE = 'incomplete'

export interface DatePart {
  type: string
  /** Left out while the part is empty. */
  value?: number | null
}

/** The typed month, in UTC, and its length, if it is too short for the typed day. */
export function findShortMonth(parts: DatePart[]): { month: Date; days: number } | null {
  const [year, month, day] = ['year', 'month', 'day'].map((name) => parts.find(({ type }) => type === name)?.value)
  if (!year || year < 1000 || !month || !day) return null
  const last = new Date(Date.UTC(year, month, 0))
  return day > last.getUTCDate() ? { month: last, days: last.getUTCDate() } : null
}

/** The parts as `YYYY-MM-DD`, or as `YYYY-MM-DDTHH:mm` if they include a time. Empty only if every part is. */
export function textOfParts(parts: DatePart[]): string {
  if (parts.every(({ value }) => value == null)) return ''
  if (parts.some(({ value }) => value == null)) return INCOMPLETE_DATE
  const { year, month, day, hour, minute } = Object.fromEntries(
    parts.map(({ type, value }) => [type, String(value).padStart(2, '0')]),
  )
  const date = `${year}-${month}-${day}`
  // This refuses a year of under four digits, and a day that its month does not have.
  if (!new Date(`${date}T00:00Z`).toJSON()?.startsWith(date)) return INCOMPLETE_DATE
  return hour ? `${date}T${hour}:${minute}` : date
}
