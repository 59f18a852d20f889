import { omit } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import type { ProviderFault } from './fault'

interface Rule {
  /** What the server says when it needs this. */
  refusal: RegExp
  apply(body: JsonObject): JsonObject
}

/**
 * Servers that speak one API still differ in what they accept, and a gateway hides which model is behind it. So a
 * request that is refused for one of these reasons is changed and sent again. The first rule that matches is used.
 */
const RULES = {
  // OpenAI's reasoning models refuse `max_tokens`, which is the only name that many other servers honour.
  maxCompletionTokens: {
    refusal: /max_completion_tokens/,
    apply: (body) =>
      'max_tokens' in body ? { ...omit(body, ['max_tokens']), max_completion_tokens: body.max_tokens } : body,
  },
  // In Chat Completions, GPT-5.6 takes tools only with its reasoning turned off.
  toolsWithoutReasoning: {
    refusal: /tools with reasoning_effort/i,
    apply: (body) => ({ ...body, reasoning_effort: 'none' }),
  },
  noStreamOptions: { refusal: /stream_options|include_usage/, apply: (body) => omit(body, ['stream_options']) },
  // Some servers require their reasoning back, and others refuse it.
  noReasoningContent: {
    refusal: /reasoning_content/,
    apply: (body) => ({
      ...body,
      messages: (body.messages as JsonObject[] | undefined)?.map((message) => omit(message, ['reasoning_content'])),
    }),
  },
  // This one changes how the model is called, and the SDK then writes the body.
  noStreaming: { refusal: /\bstream(ing)?\b/i, apply: (body) => body },
} satisfies Record<string, Rule>

export type Workaround = keyof typeof RULES

const NAMES = Object.keys(RULES) as Workaround[]
const OPENAI_REASONING_MODEL = /^(gpt-[5-9]|o\d)/

/** What the model's name already shows to be needed, which saves a refusal. */
export function knownWorkarounds({ kind, model }: ModelTarget): Workaround[] {
  return kind === 'openai-compatible' && OPENAI_REASONING_MODEL.test(model) ? ['maxCompletionTokens'] : []
}

/** A workaround that may mend the fault, and has not been tried. */
export function workaroundFor({ type, outlook, details }: ProviderFault, used: Workaround[]): Workaround | undefined {
  const untried = NAMES.filter((name) => !used.includes(name))
  // Some servers get their streams wrong, and their whole answers right.
  if (type === 'unfinished') return untried.find((name) => name === 'noStreaming')
  return outlook === 'lasting' ? untried.find((name) => RULES[name].refusal.test(details.message ?? '')) : undefined
}

export function applyWorkarounds(body: JsonObject, used: Workaround[]): JsonObject {
  return NAMES.filter((name) => used.includes(name)).reduce((changed, name) => RULES[name].apply(changed), body)
}
