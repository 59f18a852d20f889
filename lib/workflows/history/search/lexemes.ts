import { compact } from 'es-toolkit'
import type { RunRow } from '@/lib/subjects/runs/row'
import type { RunReason } from '@/lib/subjects/runs/states'
import type { RunSelection } from '../selection-sql'
import { keysOf, type Term } from './words'

// What the index holds of a run, and what a search asks of it. Each lexeme begins with its block's number, so that one
// look in the index costs no more than one block, however common the word is.

/** A tsvector holds a megabyte, and each lexeme also takes its block's number. */
const MAX_BYTES = 900_000
const BYTES_OF_BLOCK = 12

/** Each label costs a look in each block, so a member's missions narrow the search only while they are few. */
const MAX_MISSION_LABELS = 20

/** Stands for the block's number in a query. No key or label has it. */
export const ANY_BLOCK = '#'

export type IndexedRun = Pick<
  RunRow,
  'agentId' | 'missionId' | 'scheduleId' | 'actorId' | 'origin' | 'state' | 'reason' | 'result' | 'detail'
>

/** A term is also met by a run whose reason, as a sentence, has it. */
export interface Sought extends Term {
  reasons: RunReason[]
}

/** Labels let the index apply the filters. They only narrow: every hit is checked against its run. */
function label(name: string | null | undefined): string | undefined {
  return name ? `=${name}` : undefined
}

/** The end of an id is random, and enough to narrow by. */
function idLabel(id: string | null | undefined): string | undefined {
  return label(id?.toLowerCase().replace(/\W/g, '').slice(-8))
}

/** Separated by spaces. */
export function lexemesOf(run: IndexedRun, block: number): string {
  const ids = [run.agentId, run.missionId, run.scheduleId, run.origin === 'manual' ? run.actorId : null]
  const labels = compact([...ids.map(idLabel), label(run.origin), label(run.state), label(run.reason)])
  const lexemes: string[] = []
  let bytes = 0
  for (const key of [...labels, ...keysOf(`${run.detail ?? ''} ${run.result ?? ''}`).map((each) => `:${each}`)]) {
    bytes += Buffer.byteLength(key) + BYTES_OF_BLOCK
    if (bytes > MAX_BYTES) break
    lexemes.push(`${block}${key}`)
  }
  return lexemes.join(' ')
}

function quoted(lexeme: string): string {
  return `'${ANY_BLOCK}${lexeme}'`
}

/** The parts of a tsquery that a hit must all match, one for each term. They have `ANY_BLOCK` in them. */
export function clausesOfTerms(sought: Sought[]): string[] {
  return sought.map(({ key, isPrefix, reasons }) =>
    [quoted(`:${key}`) + (isPrefix ? ':*' : ''), ...compact(reasons.map(label)).map(quoted)].join(' | '),
  )
}

export function clausesOfFilters({ agentId, missionId, scheduleId, outcomes, member }: RunSelection): string[] {
  const choices = [
    ...[agentId, missionId, scheduleId].map((id) => [idLabel(id)]),
    ...outcomes.flatMap(({ states, reason, reasons, origin }) =>
      [states, [reason], reasons, [origin]].map((names = []) => names.map(label)),
    ),
    member && member.missionIds.length <= MAX_MISSION_LABELS ? [...member.missionIds, member.userId].map(idLabel) : [],
  ]
  return compact(choices.map((labels) => compact(labels).map(quoted).join(' | ')))
}
