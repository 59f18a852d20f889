import { z } from 'zod'
import { instantSchema, isoSchema, jsonObjectSchema, MAX_NAME_LENGTH, pageQuery } from '@/lib/base/schemas'

const code = z.string().trim().min(1).max(MAX_NAME_LENGTH)

export const auditFilterSchema = z.strictObject({
  action: code.toLowerCase().optional().describe('Such as schedule.paused'),
  authorId: code.optional(),
  subjectId: code.optional().describe("Only admins may leave it out, or give anything but a schedule's id"),
  from: instantSchema.optional().describe('At or after this instant'),
  to: instantSchema.optional().describe('At or before this instant'),
})

export const listAuditSchema = auditFilterSchema.extend(pageQuery)

const auditEntrySchema = z.object({
  id: z.uuid(),
  at: isoSchema,
  authorId: z.string().nullable(),
  authorName: z.string(),
  via: z.enum(['dashboard', 'api', 'mcp', 'host', 'agent', 'engine']),
  action: z.string(),
  subjectId: z.string(),
  subjectName: z.string(),
  details: jsonObjectSchema.describe('An edit gives {field: {from, to}}'),
})

const factSchema = z.object({
  label: z.string(),
  value: z.array(z.union([z.string(), z.object({ at: isoSchema })])).describe('Text and instants, to show in a row'),
})

export const wordedAuditEntrySchema = auditEntrySchema.extend({
  facts: z.array(factSchema).describe("The details in the caller's language, with names in place of ids"),
})

export type AuditFact = z.output<typeof factSchema>
export type WordedAuditEntry = z.output<typeof wordedAuditEntrySchema>
export type AuditFilter = z.output<typeof auditFilterSchema>
export type AuditEntryView = z.output<typeof auditEntrySchema>
