import { z } from 'zod'
import { type JsonObject, jsonObjectSchema } from '@/lib/base/schemas'
import { MAX_CASES, partIdSchema } from './cases'
import type { JobReport } from './job'
import { jobStateSchema, toReport } from './job-state'
import { EVENTS } from './names'
import { labelSchema, lenient, messageSchema, reasonSchema, soundList, storableJson, withoutGaps } from './text'

export type JobEvent =
  { kind: 'report'; jobId: string; report: JobReport } | { kind: 'sync'; jobId: string; input?: JsonObject }

/** A larger one is left out, since it is stored with the run until the sync. */
export const MAX_SYNC_INPUT_BYTES = 256 * 1024

const syncInputSchema = jsonObjectSchema.refine(
  (input) => Buffer.byteLength(JSON.stringify(input)) <= MAX_SYNC_INPUT_BYTES,
)

const jobSource = z.object({ job: z.guid().toLowerCase() })
const caseSource = jobSource.extend({ case: partIdSchema })

const eventSchema = z.discriminatedUnion('event_type', [
  z.object({
    event_type: z.literal(EVENTS.jobUpdated),
    source: jobSource,
    details: jobStateSchema.extend({
      removed_cases: soundList(
        z.union([partIdSchema, z.object({ id: partIdSchema }).transform(({ id }) => id)]),
        MAX_CASES,
      ),
      reason: reasonSchema,
    }),
  }),
  z.object({
    event_type: z.literal(EVENTS.refreshRequested),
    source: jobSource,
    details: lenient(z.object({ input: lenient(syncInputSchema) })),
  }),
  z.object({ event_type: z.literal(EVENTS.caseStarted), source: caseSource, details: z.object({ name: labelSchema }) }),
  z.object({
    event_type: z.literal(EVENTS.caseUpdated),
    source: caseSource,
    details: z.object({
      index: partIdSchema,
      name: labelSchema,
      error: messageSchema,
      is_final: lenient(z.boolean()),
    }),
  }),
])

export function isRegistration(body: unknown): boolean {
  return z.object({ event_type: z.literal(EVENTS.register) }).safeParse(body).success
}

/** Null for an event that says nothing of a job that Studio could have started. */
export function readJobEvent(body: unknown): JobEvent | null {
  const event = eventSchema.safeParse(body).data
  if (!event) return null
  const jobId = event.source.job
  switch (event.event_type) {
    case EVENTS.jobUpdated: {
      const { reason, removed_cases: removedCaseIds, ...state } = event.details
      return { kind: 'report', jobId, report: withoutGaps({ ...toReport(state, { message: reason }), removedCaseIds }) }
    }
    case EVENTS.refreshRequested:
      return { kind: 'sync', jobId, input: event.details?.input && storableJson(event.details.input) }
    case EVENTS.caseStarted:
      return {
        kind: 'report',
        jobId,
        report: { cases: [withoutGaps({ id: event.source.case, title: event.details.name })] },
      }
    case EVENTS.caseUpdated: {
      const { index, name, error, is_final: isFinal } = event.details
      const status = error ? 'failed' : 'completed'
      const steps = [withoutGaps({ id: index, title: name, status, detail: error })]
      const cases = [withoutGaps({ id: event.source.case, status: isFinal ? status : undefined, steps })]
      return { kind: 'report', jobId, report: { cases } }
    }
  }
}
