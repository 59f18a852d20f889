import { z } from 'zod'
import { ACTIONS } from './names'
import { labelSchema, lenient, MAX_LABEL_LENGTH, storable } from './text'

const MAX_AGENT_TIMEOUT_SECONDS = 30 * 24 * 3600

export const UNSCHEDULABLE_REASONS = [
  'not_registered',
  'left_out',
  'undeclared',
  'retired',
  'draft',
  'v1',
  'unreadable',
  'no_job_start',
  'setup_step',
  'not_opted_in',
  'workspace_binding',
  'manual_only',
  'supervaizer',
] as const

export type UnschedulableReason = (typeof UNSCHEDULABLE_REASONS)[number]

export const timeoutSchema = lenient(
  z
    .number()
    .positive()
    .transform((seconds) => Math.min(Math.ceil(seconds), MAX_AGENT_TIMEOUT_SECONDS)),
)

/** Plain strings up to SDK 1.5, objects since. */
const idsSchema = z
  .array(lenient(z.union([z.string(), z.object({ id: z.string() }).transform(({ id }) => id)])))
  .nullish()

/** What an agent's `supervaizer_v2` says that it can do. */
export const contractSchema = z.object({
  supervaizer_contract_version: z.literal(2).optional(),
  agent: lenient(z.object({ display_name: labelSchema })),
  capabilities: z
    .object({ actions: idsSchema, surfaces: idsSchema, scheduled_start: z.unknown().optional() })
    .nullish(),
  job_policy: z
    .object({
      default_timeout_seconds: timeoutSchema,
      sync: z
        .object({ action: z.string().min(1).max(MAX_LABEL_LENGTH).transform(storable).default(ACTIONS.sync) })
        .nullish(),
      setup: lenient(z.object({})),
    })
    .nullish(),
  workspace_binding: lenient(z.object({ required: z.boolean() })),
})

export type Contract = z.infer<typeof contractSchema>

export interface Capabilities {
  schedulable: boolean
  unschedulableReason: UnschedulableReason | null
  startable: boolean
  syncAction: string | null
  canStop: boolean
  offersOutputs: boolean
  hasForm: boolean
}

export function noCapabilities(reason: UnschedulableReason): Capabilities {
  return {
    schedulable: false,
    unschedulableReason: reason,
    startable: false,
    syncAction: null,
    canStop: false,
    offersOutputs: false,
    hasForm: false,
  }
}

export function capabilitiesOf(contract: Contract): Capabilities {
  const actions = contract.capabilities?.actions ?? []
  const startable = actions.includes(ACTIONS.start)
  const reason = whyNotSchedulable(contract, startable)
  return {
    schedulable: reason === null,
    unschedulableReason: reason,
    startable,
    syncAction: contract.job_policy?.sync?.action ?? null,
    canStop: actions.includes(ACTIONS.stop),
    offersOutputs: actions.includes(ACTIONS.getOutput),
    hasForm: startable && (contract.capabilities?.surfaces ?? []).includes(ACTIONS.start),
  }
}

function whyNotSchedulable(contract: Contract, startable: boolean): UnschedulableReason | null {
  if (!startable) return contract.job_policy?.setup ? 'setup_step' : 'no_job_start'
  if (contract.capabilities?.scheduled_start !== true) return 'not_opted_in'
  // Such an agent expects a claim that Studio's tokens do not carry, so every slot would be refused.
  return contract.workspace_binding?.required ? 'workspace_binding' : null
}
