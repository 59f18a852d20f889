/** The timing that was probably meant, as the one field of a schedule to set. */
export type Suggestion = { cron: string } | { every: string }

const INTERVALS: [RegExp, string][] = [
  [/^(?:\*|0|0-59)\/(\d+) \* \* \* \*$/, 'm'],
  [/^(?:\*|\d+) (?:\*|0|0-23)\/(\d+) \* \* \*$/, 'h'],
  [/^\d+ \d+ (?:\*|1|1-31)\/(\d+) \* \*$/, 'd'],
]

/** The interval that an expression with one step, and nothing else, seems to ask for. */
export function suggestInterval(cron: string): { every: string } | undefined {
  for (const [shape, unit] of INTERVALS) {
    const step = Number(shape.exec(cron.trim().replace(/\s+/g, ' '))?.[1])
    if (step > 0) return { every: `${step}${unit}` }
  }
  return undefined
}
