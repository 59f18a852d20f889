import { groupBy, median, medianBy, range } from 'es-toolkit'
import { SECOND } from '@/lib/base/time'

const QUICK_MS = 100
const LEAST_SAMPLES = 3
/** A slow call is repeated less often. */
const PATIENCE_MS = 3 * SECOND

/** The p95 of 20 calls is just the second slowest, so a call that comes near the goal is made more often. */
const CLOSE_MS = 80
const SAMPLES_WHEN_CLOSE = 100

/** How many times more rows a bulk change has at the large size than at the small one. */
export const BULK_SCALE = 10

export type Group = 'read' | 'page' | 'change' | 'command' | 'bulk' | 'process'

/** The times taken at one size. */
export class Timings {
  readonly cases = new Map<string, { group: Group; ms: number[] }>()

  constructor(readonly samples: number) {}

  add(group: Group, name: string, ms: number): void {
    this.cases.set(name, { group, ms: [...(this.cases.get(name)?.ms ?? []), ms] })
  }

  async once<Answer>(group: Group, name: string, work: () => Promise<Answer>): Promise<Answer> {
    const start = performance.now()
    const answer = await work()
    this.add(group, name, performance.now() - start)
    return answer
  }

  async repeat(group: Group, name: string, work: () => Promise<unknown>): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS
    for (const done of range(this.samples)) {
      if (done >= LEAST_SAMPLES && performance.now() > deadline) break
      await this.once(group, name, work)
    }
    const taken = this.cases.get(name)?.ms ?? []
    if (group === 'command' || p95(taken) < CLOSE_MS || median(taken) > 2 * QUICK_MS) return
    for (const _ of range(taken.length, SAMPLES_WHEN_CLOSE)) await this.once(group, name, work)
  }
}

interface Row {
  group: Group
  name: string
  /** The p95 at each size, and the median at the large one. */
  small: number
  large: number
  usual: number
}

function p95(ms: number[] = []): number {
  return ms.toSorted((a, b) => a - b)[Math.ceil(ms.length * 0.95) - 1] ?? Number.NaN
}

/** Pages and reads must be quick. Other work may be slow, if more data does not make it much slower. */
function misses({ group, small, large }: Row): boolean {
  return (
    large >= QUICK_MS && (group === 'read' || group === 'page' || large > small * (group === 'bulk' ? BULK_SCALE : 2))
  )
}

function isTimedOnce({ group }: Row): boolean {
  return group === 'bulk' || group === 'process'
}

function toCell(ms: number): string {
  return Number.isNaN(ms) ? '-' : ms.toFixed()
}

function printLine(cells: string[], text: string): void {
  console.log(`${cells.map((cell) => cell.padStart(10)).join('')}  ${text}`)
}

function printRow(row: Row): void {
  const cells = [row.small, row.large, row.usual].map((ms) => toCell(ms))
  printLine([...cells, misses(row) ? 'MISS' : ''], row.name)
}

/** Prints each group's middle figures, then what is timed once, every command and every miss, or else all. */
export function report(title: string, small: Timings, large: Timings, all: boolean): void {
  const rows = [...large.cases].map(
    ([name, { group, ms }]): Row => ({
      group,
      name,
      small: p95(small.cases.get(name)?.ms),
      large: p95(ms),
      usual: median(ms),
    }),
  )
  const repeated = rows.filter((row) => !isTimedOnce(row))

  console.log()
  printLine(['small p95', 'large p95', 'large p50', ''], `${title}, in ms`)
  for (const [group, some] of Object.entries(groupBy(repeated, ({ group }) => group))) {
    const cells = (['small', 'large', 'usual'] as const).map((column) => toCell(medianBy(some, (row) => row[column])))
    printLine([...cells, ''], `the median ${group} of ${some.length}, of which ${some.filter(misses).length} miss`)
  }
  console.log()
  for (const row of rows) if (all || isTimedOnce(row) || row.group === 'command' || misses(row)) printRow(row)
}
