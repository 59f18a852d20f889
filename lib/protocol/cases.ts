import { isEmptyObject, pick, sumBy } from 'es-toolkit'
import { z } from 'zod'
import { type JsonObject, jsonObjectSchema } from '@/lib/base/schemas'
import type { Awaiting, JobCase, JobStep, OutputReference } from './job'
import { ACTIONS, SURFACES } from './names'
import { readAwaitingFields } from './step-form'
import {
  costSchema,
  labelSchema,
  lenient,
  MAX_LABEL_LENGTH,
  reasonSchema,
  soundList,
  storable,
  storableJson,
  withoutGaps,
} from './text'

export const MAX_CASES = 200
export const MAX_STEPS_PER_CASE = 500
/** The most bytes of JSON that all the cases of one report, or of one run, may take. */
export const MAX_CASES_BYTES = 512 * 1024
export const MAX_OUTPUTS_PER_STEP = 50
export const MAX_METADATA_BYTES = 64 * 1024
const MAX_DEPTH = 32
const MAX_REFERENCE_BYTES = 4096
const MAX_AWAITING_FIELDS_BYTES = 64 * 1024

const USUAL_AWAITING: Awaiting = { surface: SURFACES.awaiting, action: ACTIONS.submit }

export const partIdSchema = z
  .union([z.string().min(1), z.number()])
  .transform((id) => storable(String(id).slice(0, MAX_LABEL_LENGTH)))

function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1))
}

function fits(value: unknown, maxBytes: number): boolean {
  return isShallow(value, MAX_DEPTH) && Buffer.byteLength(JSON.stringify(value)) <= maxBytes
}

const namedKeysSchema = z.object({
  id: partIdSchema,
  type: labelSchema,
  title: labelSchema,
  media_type: labelSchema,
  external_id: labelSchema,
})

/** A reference that is too large keeps only the keys that the protocol names. */
const referenceSchema = z.union([
  jsonObjectSchema
    .refine((sent) => typeof sent.id === 'string' && sent.id !== '' && fits(sent, MAX_REFERENCE_BYTES))
    .transform((sent) => storableJson(sent as OutputReference)),
  namedKeysSchema.transform((named): OutputReference => withoutGaps(named)),
])

const awaitingSchema = z.object({
  reason: reasonSchema,
  surface: labelSchema,
  action: labelSchema,
  fields: lenient(z.array(z.unknown()).min(1).transform(readAwaitingFields)),
})

function toAwaiting({ surface, action, fields }: z.output<typeof awaitingSchema>): Awaiting {
  const kept = fields && fits(fields, MAX_AWAITING_FIELDS_BYTES) ? fields : undefined
  return { ...USUAL_AWAITING, ...withoutGaps({ surface, action, fields: kept }) } as Awaiting
}

const stepSchema = z
  .object({
    id: partIdSchema,
    title: labelSchema,
    status: labelSchema,
    cost: lenient(costSchema),
    outputs: soundList(referenceSchema, MAX_OUTPUTS_PER_STEP),
    awaiting: lenient(awaitingSchema),
  })
  .transform(
    ({ awaiting, outputs, ...step }): JobStep =>
      withoutGaps({
        ...step,
        detail: awaiting?.reason,
        outputs: outputs?.length ? outputs : undefined,
        awaiting: awaiting && isAwaiting(step) ? toAwaiting(awaiting) : undefined,
      }),
  )

/** Its steps are left unread, since only a few of them may be wanted. */
const caseSchema = z.object({
  id: partIdSchema,
  title: labelSchema,
  status: labelSchema,
  metadata: lenient(jsonObjectSchema),
  steps: lenient(z.array(z.unknown())),
})

function keptMetadata(metadata: JsonObject = {}): Pick<JobCase, 'metadata' | 'metadataDropped'> {
  if (isEmptyObject(metadata)) return {}
  return fits(metadata, MAX_METADATA_BYTES) ? { metadata: storableJson(metadata) } : { metadataDropped: true }
}

export interface KeptCases {
  cases: JobCase[]
  /** Set when earlier steps or cases did not fit. */
  stepsDropped?: true
}

/** The latest of the cases that an agent sent. Those that do not fit are not even read. */
export function readCases(sent: unknown[]): KeptCases {
  return keepLatest(sent, (each) => {
    const head = caseSchema.safeParse(each).data
    // One step more than the limit is read, so that `keepLatest` can tell that some were dropped.
    const steps = head?.steps?.slice(-MAX_STEPS_PER_CASE - 1).flatMap((step) => stepSchema.safeParse(step).data ?? [])
    return head && withoutGaps({ ...pick(head, ['id', 'title', 'status']), ...keptMetadata(head.metadata), steps })
  })
}

/** The last cases and steps that fit the limits. */
export function keepLatest<Entry>(entries: Entry[], toCase: (entry: Entry) => JobCase | undefined): KeptCases {
  const cases: JobCase[] = []
  let room = MAX_CASES_BYTES - '[]'.length
  let dropped = entries.length > MAX_CASES
  for (const entry of entries.slice(-MAX_CASES).reverse()) {
    const whole = toCase(entry)
    if (!whole) continue
    const tooLong = whole.steps && whole.steps.length > MAX_STEPS_PER_CASE
    const counted = tooLong ? { ...whole, steps: whole.steps?.slice(-MAX_STEPS_PER_CASE) } : whole
    const kept = bytesOf(counted) <= room ? counted : cutToFit(counted, room)
    if (kept) cases.unshift(kept)
    dropped ||= kept !== whole
    if (kept !== counted) break
    room -= bytesOf(kept)
  }
  return dropped ? { cases, stepsDropped: true } : { cases }
}

function cutToFit({ steps = [], ...head }: JobCase, room: number): JobCase | undefined {
  const bare = { ...head, steps: [] }
  if (bytesOf(bare) > room) return undefined
  let excess = bytesOf(bare) + sumBy(steps, bytesOf) - room
  let first = 0
  while (excess > 0) excess -= bytesOf(steps[first++] as JobStep)
  return { ...head, steps: steps.slice(first) }
}

/** Cases and steps are never changed in place, so a run of pushes measures only what each one brought. */
const measured = new WeakMap<JobCase | JobStep, number>()

/** The part's size as an item of a JSON list, with its comma. */
function bytesOf(part: JobCase): number {
  let bytes = measured.get(part)
  if (bytes === undefined) {
    const { steps } = part
    bytes = Buffer.byteLength(JSON.stringify({ ...part, steps: steps && [] })) + 1 + sumBy(steps ?? [], bytesOf)
    measured.set(part, bytes)
  }
  return bytes
}

export function isAwaiting(step: unknown): boolean {
  const status = (step as JobStep | null)?.status
  return typeof status === 'string' && status.trim().toLowerCase() === 'awaiting'
}

/** The first step that awaits a person in a case that has not ended, even if it is not among those kept. */
export function findAwaitingStep(sent: unknown[], hasEnded: (status: string) => boolean): JobStep | undefined {
  for (const each of sent) {
    const steps = (each as JobCase | null)?.steps
    const step = Array.isArray(steps) && steps.find(isAwaiting)
    if (step && !hasEnded(caseSchema.safeParse(each).data?.status ?? '')) return stepSchema.safeParse(step).data
  }
  return undefined
}
