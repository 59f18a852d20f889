import { z } from 'zod'
import { parseOrRefuse } from './refusal'
import { lenient, MAX_COST, MAX_LABEL_LENGTH, soundList, storable } from './text'

const MAX_USAGE_RECORDS = 200
const MAX_USAGE_KEY_LENGTH = 128
const MAX_CATALOG_ENTRIES = 500
const MAX_QUANTITY = 1e18

const wordSchema = z.string().trim().max(MAX_LABEL_LENGTH).transform(storable)

const catalogEntrySchema = z.object({ sku: z.string().regex(/^[a-z0-9_]{1,64}$/), unit: wordSchema })

/** A bad entry is dropped, and a bad catalog is an empty one. */
export const catalogSchema = soundList(catalogEntrySchema, MAX_CATALOG_ENTRIES)

export type CatalogEntry = z.infer<typeof catalogEntrySchema>

/** Python writes some decimals with an exponent: a normalised 1000 is "1E+3". */
const decimalSchema = z
  .union([z.string().trim(), z.number().transform(String)])
  .pipe(z.string().regex(/^\d{1,18}(?:\.\d{1,17})?(?:e[+-]?\d{1,2})?$/i))
  .refine((text) => Number(text) <= MAX_QUANTITY)

/** Only the key can fail a batch, since each answer has to repeat it. Other faults reject their own record. */
const recordSchema = z.object({
  idempotency_key: z.string().min(1).max(MAX_USAGE_KEY_LENGTH),
  sku: wordSchema.catch(''),
  unit: lenient(wordSchema),
  quantity: lenient(decimalSchema.refine((text) => Number(text) > 0)),
  job_id: lenient(z.guid().toLowerCase()),
  agent_cost_usd: lenient(decimalSchema.refine((text) => Number(text) <= MAX_COST)),
})

const reportSchema = z.object({
  agent_slug: wordSchema,
  records: z.array(z.unknown()).min(1).max(MAX_USAGE_RECORDS).pipe(z.array(recordSchema)),
})

export type UsageReport = z.infer<typeof reportSchema>
export type SentUsage = z.infer<typeof recordSchema>
export type UsageRejection = 'unknown_job' | 'agent_mismatch' | 'unknown_sku' | 'invalid_quantity'

export interface UsageResult {
  idempotency_key: string
  status: 'accepted' | 'duplicate' | 'rejected'
  reason?: UsageRejection
}

export function readUsageReport(body: unknown): UsageReport {
  return parseOrRefuse(reportSchema, body)
}

export function isTokenUnit(unit: string): boolean {
  return /^tokens?$/i.test(unit)
}
