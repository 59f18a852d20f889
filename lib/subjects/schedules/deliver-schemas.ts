import { isUndefined, omitBy, uniq } from 'es-toolkit'
import { z } from 'zod'
import { mergeEdit } from '@/lib/base/edit'
import { readEmailAddresses } from '@/lib/base/email-addresses'
import { idSchema } from '@/lib/base/schemas'

const MAX_RESULT_EMAILS = 50
const MAX_RESULT_WEBHOOKS = 10
const MAX_PASTED_LENGTH = 20_000
const MAX_QUOTED_LENGTH = 80

const WHEN = ['always', 'news'] as const

const pasted = z.string().max(MAX_PASTED_LENGTH)

const emailsSchema = z
  .union([z.array(pasted).max(MAX_RESULT_EMAILS), pasted])
  .describe('Each gets a message of its own. A text may hold several, as pasted from a mail program')
  .transform((given, context) => {
    const read = [given].flat().map(readEmailAddresses)
    const invalid = read.find((each) => each.invalid !== undefined)?.invalid?.slice(0, MAX_QUOTED_LENGTH)
    const addresses = uniq(read.flatMap((each) => each.addresses))
    if (invalid !== undefined) {
      context.addIssue({ code: 'custom', params: { key: 'results.errors.notAddress', values: { text: invalid } } })
    } else if (addresses.length > MAX_RESULT_EMAILS) {
      const values = { limit: MAX_RESULT_EMAILS }
      context.addIssue({ code: 'custom', params: { key: 'results.errors.tooManyAddresses', values } })
    }
    return addresses
  })

export const recipientFields = {
  emails: emailsSchema.optional(),
  webhookIds: z
    .array(idSchema)
    .max(MAX_RESULT_WEBHOOKS)
    .transform((ids) => uniq(ids))
    .optional(),
}

export const deliverViewSchema = z.object({
  emails: z.array(z.string()),
  webhookIds: z.array(z.uuid()),
  when: z.enum(WHEN),
})

export type Deliver = z.output<typeof deliverViewSchema>
export type Recipients = Omit<Deliver, 'when'>

const NOBODY: Deliver = { emails: [], webhookIds: [], when: 'always' }

/** A schedule with no recipient stores null, which is what keeps it out of the way of runs that end. */
function orNobody(deliver: Deliver): Deliver | null {
  return deliver.emails.length + deliver.webhookIds.length > 0 ? deliver : null
}

export const deliverSchema = z
  .strictObject({
    ...recipientFields,
    when: z.enum(WHEN).optional().describe('`news` sends only when there is something to say. Default: always'),
  })
  .nullable()
  .describe('Who gets the result of each run that succeeds. It replaces the stored value, and null sends to nobody')
  .transform((given) => orNobody({ ...NOBODY, ...omitBy(given ?? {}, isUndefined) }))

/** What to store of an edit that was made from `base`. What two people added or removed is merged one by one. */
export function mergeDeliver(
  requested: Deliver | null | undefined,
  base: Deliver | null | undefined,
  stored: Deliver | null,
): Deliver | null | undefined {
  if (requested === undefined || base === undefined) return requested
  const sets = { emails: MAX_RESULT_EMAILS, webhookIds: MAX_RESULT_WEBHOOKS }
  const current = stored ?? NOBODY
  return orNobody({ ...current, ...mergeEdit(requested ?? NOBODY, base ?? NOBODY, current, sets) })
}

export function deliverOf({ deliver }: { deliver?: unknown }): Deliver | null {
  return (deliver ?? null) as Deliver | null
}
