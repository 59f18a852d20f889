import { z } from 'zod'

export const applyConfigSchema = z.strictObject({
  yaml: z.string().describe('The text of a studio.yaml'),
  dryRun: z.boolean().default(false).describe('Only say what would change'),
  allowRemovals: z
    .union([z.boolean(), z.array(z.string())])
    .default(false)
    .describe('True for any removal, or the `removals` of a dry run, to allow those alone'),
})

const problemSchema = z.object({
  line: z.int(),
  column: z.int(),
  path: z.string().describe('Such as agents.0.schedule.cron; empty for a problem with the YAML itself'),
  message: z.string().describe('The cause, and what to do'),
})

const changeSchema = z.object({
  action: z.enum(['add', 'change', 'remove']),
  kind: z.enum(['workspace', 'provider', 'toolServer', 'calendar', 'mission', 'secret', 'agent', 'schedule']),
  name: z.string().describe('A schedule is named agent/schedule, and a secret mission/NAME'),
  fields: z
    .array(z.object({ field: z.string(), from: z.unknown(), to: z.unknown() }))
    .describe('What an addition sets or a change alters. Of MCP servers, only the names, and no secret'),
  note: z.string().nullable().describe('A consequence that the fields do not show'),
})

export const applyResultSchema = z.object({
  workspace: z.string(),
  applied: z.boolean().describe('False for a dry run, and when nothing differs'),
  changes: z.array(changeSchema),
  removals: z.array(z.string()).describe('The changes that need `allowRemovals`'),
  warnings: z.array(problemSchema),
})

export const exportedConfigSchema = z.object({ yaml: z.string() })

export type ProblemView = z.output<typeof problemSchema>
export type ChangeView = z.output<typeof changeSchema>
export type ApplyResult = z.output<typeof applyResultSchema>
