import { difference, intersection, xor } from 'es-toolkit'

/** Either the ticked schedules, or with `all`, every one that the filter matches except those. */
export interface Selection {
  all: boolean
  ids: string[]
}

export const NOTHING_SELECTED: Selection = { all: false, ids: [] }

export function toggled({ all, ids }: Selection, id: string): Selection {
  return { all, ids: xor(ids, [id]) }
}

/** Which of the rows on this page are ticked, and how many schedules are selected on all pages. */
export function readSelection(
  { all, ids }: Selection,
  shown: string[],
  total: number,
): { ticked: string[]; count: number } {
  const ticked = all ? difference(shown, ids) : intersection(shown, ids)
  return { ticked, count: ticked.length + (all ? total - shown.length : 0) }
}
