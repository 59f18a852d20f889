import { compact } from 'es-toolkit'
import { z } from 'zod'
import { findAwaitingStep, readCases } from './cases'
import type { JobReport } from './job'
import { agentText, costSchema, isCode, labelSchema, lenient, messageSchema, withoutGaps } from './text'

export const MAX_RESULT_LENGTH = 100_000

export const resultSchema = agentText(MAX_RESULT_LENGTH)

/** The words that the SDK counts as stopped. Any word that is neither here nor `awaiting` means running. */
const ENDINGS = new Map<string, JobReport['status']>([
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['cancelled', 'cancelled'],
  ['stopped', 'cancelled'],
])

export function hasEnded(status = ''): boolean {
  return ENDINGS.has(status.toLowerCase())
}

/** A job's state, whole in an answer or partial in a push. */
export const jobStateSchema = z.object({
  job: lenient(
    z.object({
      status: labelSchema,
      information: lenient(
        z.object({
          cost: lenient(z.object({ total_cost: costSchema })),
          message: messageSchema,
          result: resultSchema,
        }),
      ),
    }),
  ),
  cases: lenient(z.array(z.unknown())),
})

/** `aside` is a status and message that the agent gave outside the job's state. The state takes precedence. */
export function toReport(
  { job, cases }: z.infer<typeof jobStateSchema> = {},
  aside: { status?: string; message?: string },
): JobReport {
  const word = (job?.status ?? aside.status)?.toLowerCase()
  const ending = ENDINGS.get(word ?? '')
  // A job may stay `active` while one of its steps awaits a person.
  const awaited = ending ? undefined : findAwaitingStep(cases ?? [], hasEnded)
  const status = ending ?? (awaited || word === 'awaiting' ? 'awaiting' : word ? 'running' : undefined)
  const needsExplaining = status === 'failed' || status === 'cancelled' || status === 'awaiting'
  // A step that has a form is named by its request.
  const title = awaited?.awaiting ? undefined : awaited?.title
  const said = compact([awaited?.detail, job?.information?.message, aside.message, title])
  // A code may help to trace a failure, but adds nothing to the news that a job waits.
  const message = said.find((text) => status !== 'awaiting' || !isCode(text))
  return withoutGaps({
    status,
    message: needsExplaining ? message : undefined,
    cost: job?.information?.cost?.total_cost,
    ...(cases && readCases(cases)),
    result: job?.information?.result,
  })
}
