import { difference, findKey, pick } from 'es-toolkit'
import { readWholeNumber } from '@/components/editor/draft'
import type { DefinitionView } from '@/lib/subjects/agents/definition'

const CHOSEN = ['systemPrompt', 'provider', 'model', 'fallback', 'toolServers', 'tools', 'reasoningEffort'] as const

type Counts = Pick<DefinitionView, 'maxSteps' | 'maxOutputTokens'>

/** A definition as a form holds it. Its numbers stay as they were typed. */
export type AgentValues = Pick<DefinitionView, (typeof CHOSEN)[number]> & Record<keyof Counts, string>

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
  maxSteps: '',
  maxOutputTokens: '',
}

/** The servers of studio.yaml belong to their agent alone, so they are left out. */
export function valuesOf(definition: DefinitionView): AgentValues {
  return {
    ...pick(definition, CHOSEN),
    toolServers: difference(definition.toolServers, definition.mcpServers),
    maxSteps: String(definition.maxSteps ?? ''),
    maxOutputTokens: String(definition.maxOutputTokens ?? ''),
  }
}

/** The values as the API takes them. A number that cannot be read is NaN. */
export function fieldsOf(values: AgentValues): Omit<AgentValues, keyof Counts> & Counts {
  return {
    ...values,
    model: values.model?.trim() || null,
    maxSteps: readWholeNumber(values.maxSteps),
    maxOutputTokens: readWholeNumber(values.maxOutputTokens),
  }
}

export function findUnreadableNumber(fields: object): string | undefined {
  return findKey(fields, Number.isNaN)
}
