import { difference, findKey, pick } from 'es-toolkit'
import { readWholeNumber } from '@/components/editor/draft'
import type { DefinitionView } from '@/lib/subjects/agents/definition'
import type { AgentView } from '@/lib/subjects/agents/schemas'

const CHOSEN = [
  'systemPrompt',
  'provider',
  'model',
  'fallback',
  'toolServers',
  'tools',
  'reasoningEffort',
  'askQuestions',
] as const

type Counts = Pick<DefinitionView, 'maxSteps' | 'maxOutputTokens'>

/** A definition as a form holds it. Its numbers stay as they were typed. */
export type AgentValues = Pick<DefinitionView, (typeof CHOSEN)[number]> &
  Record<keyof Counts, string> & { approvalRequired: string[] }

type AgentFields = Omit<AgentValues, keyof Counts | 'approvalRequired'> &
  Counts & { approval: Pick<AgentView['approval'], 'mode' | 'required'> }

export interface AgentValuesProps {
  values: AgentValues
  change(changes: Partial<AgentValues>): void
}

export const NEW_VALUES: AgentValues = {
  systemPrompt: '',
  provider: null,
  model: null,
  fallback: null,
  toolServers: [],
  tools: null,
  reasoningEffort: null,
  askQuestions: null,
  approvalRequired: [],
  maxSteps: '',
  maxOutputTokens: '',
}

/** The servers of studio.yaml belong to their agent alone, so they are left out. */
export function valuesOf(definition: DefinitionView, { mode, required }: AgentView['approval']): AgentValues {
  return {
    ...pick(definition, CHOSEN),
    toolServers: difference(definition.toolServers, definition.mcpServers),
    approvalRequired: mode === 'selective' ? required : [],
    maxSteps: String(definition.maxSteps ?? ''),
    maxOutputTokens: String(definition.maxOutputTokens ?? ''),
  }
}

/** The values as the API takes them. A number that cannot be read is NaN. */
export function fieldsOf({ approvalRequired: required, ...values }: AgentValues): AgentFields {
  return {
    ...values,
    approval: { mode: required.length > 0 ? 'selective' : 'none', required },
    model: values.model?.trim() || null,
    maxSteps: readWholeNumber(values.maxSteps),
    maxOutputTokens: readWholeNumber(values.maxOutputTokens),
  }
}

export function findUnreadableNumber(fields: object): string | undefined {
  return findKey(fields, Number.isNaN)
}
