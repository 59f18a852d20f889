import { attempt } from 'es-toolkit'
import type { SendStart } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import type { StoredInput } from '@/lib/subjects/runs/filled-input'
import { jobOf } from './calls'
import type { Candidate, Claim } from './claim'
import { type LoadInput, smallInputOf } from './inputs'
import { prepareWithSecrets } from './secrets'

/** All that is kept of a claim. A burst holds one for each run until its answers are stored, so it must stay small. */
export interface PreparedStart {
  run: Candidate
  agent: CalledAgent
  /** Counted from 1. */
  attempt: number
  timeoutSeconds: number
  send: SendStart
}

/** Encodes a start before its instant. A large input is left in its row until its request is about to leave. */
export function prepareStart(studio: Studio, loadInput: LoadInput, claim: Claim): PreparedStart {
  const { run, patch, agent, candidate } = claim
  const prepare = (stored: StoredInput): SendStart =>
    prepareWithSecrets(studio, run, agent, stored, (input) =>
      studio.drivers.of(agent).prepareStart(jobOf(run, agent, input)),
    )
  const small = smallInputOf(run)
  // The claim is committed, so this must not throw. A fault comes again at sending, where it fails only this start.
  const [, ready] = attempt(() => small && prepare(small))
  return {
    run: candidate,
    agent,
    attempt: patch.attemptCount ?? 0,
    timeoutSeconds: patch.timeoutSeconds ?? run.timeoutSeconds ?? 0,
    send: ready ?? ((signal) => loadInput(run).then((stored) => prepare(stored)(signal))),
  }
}
