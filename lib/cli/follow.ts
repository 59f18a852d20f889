import { setTimeout as sleep } from 'node:timers/promises'
import { retry } from 'es-toolkit'
import { oneLine } from '@/lib/base/one-line'
import { SECOND } from '@/lib/base/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import { ApiRefusal, type Call } from './api-client'
import { tell } from './output'

export const RUN_DID_NOT_SUCCEED = 3
const FIRST_POLL_MS = 200
const SLOWEST_POLL_MS = 2 * SECOND
/** Two minutes' worth, enough for Studio to restart. */
const POLL_RETRIES = 60

/** Waits for a run to end, and tells each state that it passes through. */
export async function follow(call: Call, id: string): Promise<RunDetail> {
  let told = ''
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(wait * 2, SLOWEST_POLL_MS)) {
    await sleep(wait)
    const run = await retry(() => call('getRun', { id }), {
      retries: POLL_RETRIES,
      delay: SLOWEST_POLL_MS,
      shouldRetry: (error) => !(error instanceof ApiRefusal) || error.status === 429 || error.status >= 500,
    })
    if (isFinal(run.state)) return run
    if (stateOf(run) !== told) tell(`  ${stateOf(run)}`)
    told = stateOf(run)
  }
}

export function stateOf({ state, message }: RunDetail): string {
  return message ? `${state}: ${oneLine(message)}` : state
}

export function resultLines({ result }: RunDetail): string[] {
  return result ? [result.replaceAll('\r\n', '\n')] : []
}
