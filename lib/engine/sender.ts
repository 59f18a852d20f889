import { setTimeout as wait } from 'node:timers/promises'
import { chunk, once, uniqBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { later, SECOND } from '@/lib/base/time'
import type { Answer, ReadAnswer } from '@/lib/protocol/job'
import { afterStartAnswer, afterUnsendableAttempt, afterUnsentAttempt } from '@/lib/subjects/runs/life/attempt'
import { emptyFinding, type Finding, type RecorderStudio } from '@/lib/workflows/execution/recorder'
import { jobOf, newReachability } from './calls'
import type { Claim } from './claim'
import { createFindingBuffer } from './finding-buffer'
import type { WithInput } from './inputs'
import { startWithSecrets, UnsendableSecrets } from './secrets'
import type { Tasks } from './tasks'
import { ANSWER_TIMEOUT_MS, allowanceMs } from './timing'

/** Requests are handed over in chunks, since handing them over much faster than they can leave only fills the heap. */
const CHUNK = { size: 100, longestPauseMs: 5 }

const SILENCE: Answer = { kind: 'failed', cause: 'no_answer', mayHaveArrived: true, retryable: true }

export interface SenderParts {
  studio: RecorderStudio
  tasks: Tasks
  withInput: WithInput
  /** No answer is waited for once this aborts. */
  cutOff: AbortSignal
}

/** Sends the starts that have begun. It resolves once each one's answer, or the lack of one, is stored. */
export async function sendStarts({ studio, tasks, withInput, cutOff }: SenderParts, claims: Claim[]): Promise<void> {
  const { clock, drivers, log } = studio
  // An agent may do all its work before it answers, so a first attempt stays open until the job's timeout.
  const firstAttempts = new AbortController()
  const repeats = new AbortController()
  const unanswered = new Set(claims)
  const findings = createFindingBuffer(studio.recorder)

  function settle(claim: Claim, finding: () => Finding): void {
    unanswered.delete(claim)
    findings.add(finding)
  }

  function send(claim: Claim): Promise<void> {
    const { run, agent, patch } = claim
    const { signal } = patch.attemptCount === 1 ? firstAttempts : repeats
    const start = (input: JsonObject): Promise<ReadAnswer> => drivers.of(agent).start(jobOf(run, agent, input), signal)
    return withInput(run, (stored) => startWithSecrets(studio, run, agent, stored, start)).then(
      (read) => settle(claim, () => findingOf(claim, read)),
      (err: unknown) => {
        const number = patch.attemptCount ?? 0
        if (err instanceof UnsendableSecrets) {
          const cause = { reason: err.reason, detail: err.names.join(', ') }
          return settle(claim, () => about(claim, (row, now) => afterUnsendableAttempt(row, number, cause, now)))
        }
        log.warn({ err, runId: run.id }, "A run's input could not be read")
        settle(claim, () => about(claim, (row, now) => afterUnsentAttempt(row, number, now)))
      },
    )
  }

  async function sendAll(): Promise<void> {
    const chunks: Promise<unknown>[] = []
    for (const some of chunk(claims, CHUNK.size)) {
      const earlier = chunks.at(-2)
      if (earlier) await Promise.race([earlier, wait(CHUNK.longestPauseMs)])
      chunks.push(Promise.all(some.map(send)))
    }
    await Promise.all(chunks)
  }

  const done = new AbortController()
  const answered = sendAll().finally(() => done.abort())
  cutOff.addEventListener('abort', () => done.abort(), { signal: done.signal })

  async function listenOn(): Promise<void> {
    const longest = [...unanswered].reduce(
      (most, { run, patch }) => Math.max(most, patch.timeoutSeconds ?? run.timeoutSeconds ?? 0),
      0,
    )
    await clock.until(later(clock.now(), longest * SECOND), done.signal)
    firstAttempts.abort()
    await answered
    await findings.stored()
  }

  const sendingMs = allowanceMs(claims.length)
  const timedOut = clock.sleep(ANSWER_TIMEOUT_MS, done.signal)
  await clock.sleep(sendingMs, done.signal)
  // Without this, pages would not show that a slow agent's starts have begun.
  for (const { run } of uniqBy([...unanswered], ({ agent }) => agent.id)) findings.add(() => emptyFinding(run))
  findings.release()

  await timedOut
  if (unanswered.size > 0) {
    for (const claim of unanswered) findings.add(() => findingOf(claim, () => SILENCE))
    repeats.abort()
    tasks.add('hear a late answer', listenOn())
  }
  await findings.stored()
}

function about({ run }: Claim, decide: Finding['decide']): Finding {
  return { id: run.id, agentId: run.agentId, decide }
}

function findingOf(claim: Claim, read: ReadAnswer): Finding {
  const answer = once(read)
  return {
    ...about(claim, (row, now) => afterStartAnswer(row, claim.patch.attemptCount ?? 0, answer(), now)),
    reachable: () => newReachability(claim.agent, answer()),
  }
}
