import { isUndefined, omitBy } from 'es-toolkit'
import { z } from 'zod'
import type { JobCase, JobReport, JobStep } from '@/lib/agents/driver'
import { agentText, lenient, MAX_LABEL_LENGTH, MAX_MESSAGE_LENGTH, soundList, storable } from './text'

export const MAX_REPORTED_CASES = 200
export const MAX_REPORTED_STEPS = 200
export const MAX_RESULT_LENGTH = 100_000

const STATUSES = new Map<string, JobReport['status']>([
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['cancelled', 'cancelled'],
  ['awaiting', 'awaiting'],
])

export const labelSchema = agentText(MAX_LABEL_LENGTH)
export const messageSchema = agentText(MAX_MESSAGE_LENGTH)

export const partIdSchema = z
  .union([z.string().min(1), z.number()])
  .transform((id) => storable(String(id).slice(0, MAX_LABEL_LENGTH)))

/** In a report an absent key means no change, so none may be left as undefined. */
export function withoutGaps<Entries extends object>(entries: Entries): Entries {
  return omitBy(entries, isUndefined) as Entries
}

const stepSchema = z
  .object({
    id: partIdSchema,
    title: labelSchema,
    status: labelSchema,
    awaiting: lenient(z.object({ reason: messageSchema })),
  })
  .transform(({ awaiting, ...step }): JobStep => withoutGaps({ ...step, detail: awaiting?.reason }))

const caseSchema = z
  .object({
    id: partIdSchema,
    title: labelSchema,
    status: labelSchema,
    steps: soundList(stepSchema, MAX_REPORTED_STEPS),
  })
  .transform((sent): JobCase => withoutGaps(sent))

/** A job's state, whole in an answer or partial in a push. */
export const jobStateSchema = z.object({
  job: lenient(
    z.object({
      status: labelSchema,
      information: lenient(
        z.object({
          cost: lenient(
            z.object({
              total_cost: z.union([z.number(), z.string().min(1)]).pipe(z.coerce.number<string | number>().min(0)),
            }),
          ),
          message: messageSchema,
          result: agentText(MAX_RESULT_LENGTH),
        }),
      ),
    }),
  ),
  cases: soundList(caseSchema, MAX_REPORTED_CASES),
})

/** `aside` is what the agent said beside the state, which wins over it. */
export function toReport(
  state: z.infer<typeof jobStateSchema> | undefined,
  aside: { status?: string; message?: string },
): JobReport {
  const word = state?.job?.status ?? aside.status
  const status = word === undefined ? undefined : (STATUSES.get(word.toLowerCase()) ?? 'running')
  const information = state?.job?.information
  const needsExplaining = status === 'failed' || status === 'cancelled' || status === 'awaiting'
  const awaited = status === 'awaiting' ? awaitedIn(state?.cases ?? []) : undefined
  return withoutGaps({
    status,
    message: needsExplaining ? (awaited ?? information?.message ?? aside.message) : undefined,
    cost: information?.cost?.total_cost,
    cases: state?.cases,
    result: information?.result,
  })
}

function awaitedIn(cases: JobCase[]): string | undefined {
  return cases.flatMap((each) => each.steps ?? []).find((step) => step.detail)?.detail
}
