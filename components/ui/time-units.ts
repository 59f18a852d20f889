export const TIME_UNITS = [
  ['seconds', 1],
  ['minutes', 60],
  ['hours', 3600],
  ['days', 86_400],
] as const

/** The seconds in the given unit, or in the largest smaller one that makes them a whole number. */
export function inUnit(seconds: number, unitSeconds: number): { count: number; unit: string } {
  const [unit, size] = TIME_UNITS.findLast(([, each]) => each <= unitSeconds && seconds % each === 0) ?? TIME_UNITS[0]
  return { count: seconds / size, unit }
}
