import { isEqual } from 'es-toolkit'
import type { ConfigFile } from './file-schema'

/** A monthly cap as the file gives it. It is a type rather than an interface because it is stored as JSON. */
export type DeclaredCap = {
  /** Null for the workspace. */
  mission: string | null
  cap: number | null
}

/** A cap that the file does not mention stays as it is, so that no file lifts one by accident. */
export function declareCaps({ maxCostPerMonth, missions }: ConfigFile): DeclaredCap[] {
  return [{ name: null, maxCostPerMonth }, ...(missions ?? [])].flatMap(({ name: mission, maxCostPerMonth: cap }) =>
    cap === undefined ? [] : { mission, cap },
  )
}

/** Those that a start has not applied before. The others may have been changed elsewhere since, which must last. */
export function newCaps(caps: DeclaredCap[], last: DeclaredCap[]): DeclaredCap[] {
  return caps.filter((cap) => !last.some((other) => isEqual(cap, other)))
}
