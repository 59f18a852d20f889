import { countBy, sumBy } from 'es-toolkit'
import type { RunState } from '@/lib/subjects/runs/states'

/** Each run calls all three in one reply. `send` needs approval, and `look` is marked read-only. */
export const TOOLS = ['send', 'write', 'look'] as const

/** A call that took effect at the tool server. Only the approver sets `approved`. */
export interface ToolCall {
  tool: (typeof TOOLS)[number]
  task: string
  approved?: boolean
}

/** What Studio says of a built-in run. One that it accepted and no longer knows has no state. */
export interface BuiltinRun {
  task: string
  state?: RunState
}

export interface BuiltinFaults {
  /** Runs that did not succeed, or whose calls did not all take effect. */
  runsLost: number
  /** Calls beyond one a run, of the tools that are not read-only. */
  callsDoubled: number
  callsUnapproved: number
}

export function tallyBuiltin(runs: BuiltinRun[], calls: ToolCall[]): BuiltinFaults {
  const count = (some: ToolCall[]): Record<string, number> => countBy(some, ({ task, tool }) => `${task} ${tool}`)
  const made = count(calls)
  const isDone = ({ task, state }: BuiltinRun): boolean =>
    state === 'succeeded' && TOOLS.every((tool) => made[`${task} ${tool}`])
  return {
    runsLost: runs.filter((run) => !isDone(run)).length,
    callsDoubled: sumBy(Object.values(count(calls.filter(({ tool }) => tool !== 'look'))), (times) => times - 1),
    callsUnapproved: calls.filter(({ tool, approved }) => tool === 'send' && !approved).length,
  }
}
