import type { WorkingDays } from './working-days'

// A pinned move says on which day another's slots are due, whatever the rule and the calendars now say. It is stored
// among a schedule's pinned days, as `2027-03-05 to 2027-03-04`.

/** The day on which each day's slots are due. Days are the wall times of their midnights. */
export type Moves = Map<number, number>

const TO = ' to '

export function movesIn(pinnedDays: string[] = []): Moves {
  const moves = pinnedDays.filter((pin) => pin.includes(TO))
  return new Map(moves.map((pin) => pin.split(TO).map(Date.parse) as [number, number]))
}

/** The same pins, with these moves in place of those that they held. */
export function replaceMoves(pinnedDays: string[], moves: Moves): string[] {
  const written = [...moves].map((days) => days.map((day) => new Date(day).toISOString().slice(0, 10)).join(TO))
  return [...pinnedDays.filter((pin) => !pin.includes(TO)), ...written].sort()
}

export function withMoves(working: WorkingDays, moves: Moves): WorkingDays {
  return {
    isWorking: working.isWorking,
    targetOf: (day) => moves.get(day) ?? working.targetOf(day),
    sourcesOf: (day) => [
      ...working.sourcesOf(day).filter((source) => !moves.has(source)),
      ...[...moves.keys()].filter((source) => moves.get(source) === day),
    ],
  }
}
