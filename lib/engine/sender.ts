import { setTimeout as wait } from 'node:timers/promises'
import { chunk, maxBy, once, uniqBy } from 'es-toolkit'
import type { Logger } from 'pino'
import { later, SECOND } from '@/lib/base/time'
import type { Answer, ReadAnswer } from '@/lib/protocol/job'
import { afterStartAnswer, afterUnsendableAttempt, afterUnsentAttempt } from '@/lib/subjects/runs/life/attempt'
import { emptyFinding, type Finding, type RecorderStudio } from '@/lib/workflows/execution/recorder'
import { newReachability } from './calls'
import type { AwaitDepartures } from './departures'
import { createFindingBuffer } from './finding-buffer'
import type { PreparedStart } from './prepare'
import { UnsendableSecrets } from './secrets'
import type { Tasks } from './tasks'
import { ANSWER_TIMEOUT_MS, allowanceMs } from './timing'

/** Requests are handed over in chunks, since handing them over much faster than they can leave only fills the heap. */
const CHUNK = { size: 100, longestPauseMs: 5 }

const SILENCE: Answer = { kind: 'failed', cause: 'no_answer', mayHaveArrived: true, retryable: true }

export interface SenderParts {
  studio: RecorderStudio
  tasks: Tasks
  awaitDepartures: AwaitDepartures
  /** No answer is waited for once this aborts. */
  cutOff: AbortSignal
}

/** Sends the starts that have begun. It resolves once each one's answer, or the lack of one, is stored. */
export async function sendStarts(parts: SenderParts, at: Date, starts: PreparedStart[]): Promise<void> {
  const { studio, tasks, awaitDepartures, cutOff } = parts
  const { clock, log } = studio
  // An agent may do all its work before it answers, so a first attempt stays open until the job's timeout.
  const firstAttempts = new AbortController()
  const repeats = new AbortController()
  const unanswered = new Set(starts)
  const findings = createFindingBuffer(studio.recorder)

  function settle(start: PreparedStart, finding: Finding): void {
    unanswered.delete(start)
    findings.add(finding)
  }

  function send(start: PreparedStart): Promise<void> {
    return start.send((start.attempt === 1 ? firstAttempts : repeats).signal).then(
      (read) => settle(start, answered(start, read)),
      (err: unknown) => settle(start, unsent(start, err, log)),
    )
  }

  async function sendAll(): Promise<void> {
    const chunks: Promise<unknown>[] = []
    for (const some of chunk(starts, CHUNK.size)) {
      const earlier = chunks.at(-2)
      if (earlier) await Promise.race([earlier, wait(CHUNK.longestPauseMs)])
      chunks.push(Promise.all(some.map(send)))
    }
    await Promise.all(chunks)
  }

  const done = new AbortController()
  const allAnswered = sendAll().finally(() => done.abort())
  cutOff.addEventListener('abort', () => done.abort(), { signal: done.signal })

  async function listenOn(): Promise<void> {
    const longest = maxBy([...unanswered], ({ timeoutSeconds }) => timeoutSeconds)?.timeoutSeconds ?? 0
    await clock.until(later(clock.now(), longest * SECOND), done.signal)
    firstAttempts.abort()
    await allAnswered
    await findings.stored()
  }

  const timedOut = clock.sleep(ANSWER_TIMEOUT_MS, done.signal)
  await awaitDepartures(at, clock.sleep(allowanceMs(starts.length), done.signal))
  // Without this, pages would not show that a slow agent's starts have begun.
  for (const { run } of uniqBy([...unanswered], ({ agent }) => agent.id)) findings.add(emptyFinding(run))
  findings.release()

  await timedOut
  if (unanswered.size > 0) {
    for (const start of unanswered) findings.add(answered(start, () => SILENCE))
    repeats.abort()
    tasks.add('hear a late answer', listenOn())
  }
  await findings.stored()
}

/** The answer is not parsed until it is stored, by when the burst's other requests have left. */
function answered({ run: { id, agentId }, agent, attempt }: PreparedStart, read: ReadAnswer): Finding {
  const answer = once(read)
  return {
    id,
    agentId,
    decide: (row, now) => afterStartAnswer(row, attempt, answer(), now),
    reachable: () => newReachability(agent, answer()),
  }
}

function unsent({ run: { id, agentId }, attempt }: PreparedStart, err: unknown, log: Logger): Finding {
  if (err instanceof UnsendableSecrets) {
    const cause = { reason: err.reason, detail: err.names.join(', ') }
    return { id, agentId, decide: (row, now) => afterUnsendableAttempt(row, attempt, cause, now) }
  }
  log.warn({ err, runId: id }, 'A start could not be prepared')
  return { id, agentId, decide: (row, now) => afterUnsentAttempt(row, attempt, now) }
}
