import { z } from 'zod'
import { instantSchema, isoSchema, pageQuery } from '@/lib/base/schemas'

const MAX_OUTAGES = 10

export const outagesQuerySchema = z.strictObject({
  at: instantSchema.optional().describe('Only the outage in which a run that was due at this instant was missed'),
  cursor: pageQuery.cursor,
  limit: z.coerce.number<number | string>().int().min(1).max(MAX_OUTAGES).default(MAX_OUTAGES),
})

export const outageSchema = z.object({
  startedAt: isoSchema,
  endedAt: isoSchema,
  cause: z.enum(['stopped', 'crashed', 'database', 'clock', 'behind']),
  missed: z
    .object({
      runs: z.int(),
      more: z.boolean().describe('Whether there are more than `runs`. GET /api/runs/totals counts them all'),
      from: isoSchema,
      to: isoSchema,
    })
    .describe(
      'The missed runs that the caller may see: GET /api/runs lists them with `reason=missed`, `from` and `to`',
    ),
})

export type OutagesQuery = z.output<typeof outagesQuerySchema>
export type OutageView = z.output<typeof outageSchema>
