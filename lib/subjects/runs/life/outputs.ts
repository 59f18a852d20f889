import { isEqual, partition } from 'es-toolkit'
import { later, MINUTE, SECOND } from '@/lib/base/time'
import type { RunOutput } from '@/lib/db/client'
import type { JobCase, JobReport, OutputAnswer } from '@/lib/protocol/job'
import { hasTextOutput, isJson, loadableOutputs, type StepOutput } from '@/lib/protocol/outputs'
import type { RecordedRow, RunPatch } from '../row'
import { isFinal } from '../states'
import { finish } from './finish'

/** The pause before each further attempt to load an output. */
const RETRY_AFTER_MS = [5 * SECOND, 20 * SECOND]
/** A job that has succeeded ends this much later at most, whatever has become of its outputs. */
const LONGEST_WAIT_FOR_RESULT_MS = 5 * MINUTE

/** A stored output without its content. */
export type OutputState = Omit<RunOutput, 'runId' | 'content'> & { hasText: boolean }

export type OutputStates = Map<string, OutputState>

function versionsOf(cases: JobCase[]): string[] {
  return loadableOutputs(cases).map(({ key, version }) => key + version)
}

/** Has the outputs loaded that a report has added or changed. `cases` is undefined if it changed none of them. */
export function noteOutputs(run: RecordedRow, report: JobReport, cases: JobCase[] | undefined, now: Date): RunPatch {
  if (!report.outputsOffered || !cases || isEqual(versionsOf(cases), versionsOf(run.cases))) return {}
  return { outputsDueAt: run.outputsDueAt ?? now }
}

/**
 * Keeps a run from ending while the output that is to be its result is loaded, so that whatever follows its success
 * (a delivery, the next run's input) finds the result. Null if there is nothing to wait for.
 */
export function waitForResult(run: RecordedRow, report: JobReport, cases: JobCase[], now: Date): RunPatch | null {
  const lacksResult = report.status === 'succeeded' && run.state !== 'timed_out' && !(report.result ?? run.result)
  if (!lacksResult || !report.outputsOffered || !hasTextOutput(cases)) return null
  const waiting = { succeededAt: now, outputsDueAt: run.outputsDueAt ?? now }
  if (isFinal(run.state)) return waiting
  const checkAt = later(now, LONGEST_WAIT_FOR_RESULT_MS)
  return { ...waiting, state: 'running', reason: null, detail: null, awaitingSince: null, deliveryId: null, checkAt }
}

function succeed(now: Date): RunPatch {
  return { ...finish('succeeded', null, now), detail: null }
}

/** A check of a run that only waits for its result. A person's stop ends the wait, and the job has still succeeded. */
export function afterCheckOfSucceeded({ stopReason }: RecordedRow, succeededAt: Date, now: Date): RunPatch {
  const deadline = later(succeededAt, LONGEST_WAIT_FOR_RESULT_MS)
  return now >= deadline || stopReason ? succeed(now) : { checkAt: deadline }
}

/** The outputs in the order in which they are loaded and tried as the result: the latest first, and JSON last. */
export function byPreference(cases: JobCase[]): StepOutput[] {
  const [json, prose] = partition(loadableOutputs(cases).reverse(), ({ reference }) => isJson(reference))
  return [...prose, ...json]
}

export function isToLoad({ version }: StepOutput, stored: OutputState | undefined): boolean {
  return stored?.version !== version || stored.retrying
}

/** What to store of one attempt to load an output. */
export function afterLoad(
  { key, version }: StepOutput,
  stored: OutputState | undefined,
  answer: OutputAnswer,
): Omit<OutputState, 'hasText' | 'cut'> & Partial<Pick<RunOutput, 'content' | 'cut'>> {
  const attempts = stored?.version === version ? stored.attempts + 1 : 1
  const tried = { key, version, attempts }
  if (answer.kind === 'loaded') {
    return { ...tried, content: answer.content, cut: answer.cut, retrying: false, failure: null, detail: null }
  }
  const retrying = answer.kind === 'failed' && answer.retryable && attempts <= RETRY_AFTER_MS.length
  const refused = answer.kind === 'refused' || (answer.cause === 'request_refused' && !answer.retryable)
  return { ...tried, retrying, failure: refused ? 'refused' : answer.cause, detail: answer.message || null }
}

/**
 * The key of the output that serves as the result: null if none does, undefined until that is known. One that could not
 * be loaded is not passed over, since the one before it may be only a draft.
 */
export function chooseResult(outputs: StepOutput[], states: OutputStates): string | null | undefined {
  for (const output of outputs) {
    const stored = states.get(output.key)
    if (!stored || isToLoad(output, stored)) return undefined
    if (stored.failure && stored.failure !== 'refused') return null
    if (!stored.failure && stored.hasText) return output.key
  }
  return null
}

/** One round of loading, which began with the run as `seen`. `result` is undefined until it is known. */
export interface LoadRound {
  seen: Pick<RecordedRow, 'cases' | 'succeededAt'>
  states: OutputStates
  result?: string | null
}

export function afterLoadRound(run: RecordedRow, { seen, states, result }: LoadRound, now: Date): RunPatch {
  const isOutdated = !isEqual(versionsOf(run.cases), versionsOf(seen.cases)) || (run.succeededAt && !seen.succeededAt)
  if (isOutdated) return { outputsDueAt: now }
  const pauses = loadableOutputs(run.cases).flatMap((output) => {
    const stored = states.get(output.key)
    if (!isToLoad(output, stored)) return []
    return stored?.version === output.version ? (RETRY_AFTER_MS[stored.attempts - 1] ?? 0) : 0
  })
  const outputsDueAt = pauses.length > 0 ? later(now, Math.min(...pauses)) : null
  if (!run.succeededAt || result === undefined) return { outputsDueAt }
  const isWaiting = run.state === 'running' || run.state === 'unknown'
  return { outputsDueAt, result: run.result ?? result, ...(isWaiting && succeed(now)) }
}
