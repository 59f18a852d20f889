import type { AssistantModelMessage, ModelMessage } from 'ai'
import { mapValues, omit } from 'es-toolkit'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { type CallOptions, COMPATIBLE } from './provider'
import type { Workaround } from './workarounds'

type Prompt = CallOptions['prompt']
type AssistantPart = Extract<Prompt[number], { role: 'assistant' }>['content'][number]

/** Google's documented stand-in for the signature of a call that another model made. */
const NO_SIGNATURE = 'skip_thought_signature_validator'

/**
 * Who wrote a message. It is stored in the message, so that a conversation needs no other state to go on. It is a type
 * rather than an interface because the SDK wants plain JSON there.
 */
export type Author = Pick<ModelTarget, 'provider' | 'kind' | 'model'> & { workarounds: Workaround[] }

export function signed(
  content: AssistantModelMessage['content'],
  { provider, kind, model }: ModelTarget,
  workarounds: Workaround[],
): AssistantModelMessage {
  const studio: Author = { provider, kind, model, workarounds }
  return { role: 'assistant', content, providerOptions: { studio } }
}

/** The message's author, if that is this very model. */
export function writtenBy(message: ModelMessage | undefined, target: ModelTarget): Author | undefined {
  const author = message?.providerOptions?.studio as Author | undefined
  const isSame = author?.provider === target.provider && author.kind === target.kind && author.model === target.model
  return isSame ? author : undefined
}

/**
 * The conversation as this model accepts it. A model gets its own reasoning and signatures back. Those of another model
 * are left out, and that model's tool calls get new ids, of the nine letters and digits that Mistral insists on.
 */
export function toPrompt(system: string, messages: ModelMessage[], target: ModelTarget): Prompt {
  const newIds = new Map<string, string>()
  let callCount = 0

  function adopt(part: AssistantPart): AssistantPart[] {
    if (part.type === 'text') return [{ type: 'text', text: part.text }]
    if (part.type !== 'tool-call') return []
    const toolCallId = `call${String(++callCount).padStart(5, '0')}`
    newIds.set(part.toolCallId, toolCallId)
    const needsSignature = target.kind === 'openai-compatible' && /gemini/i.test(target.model)
    const providerOptions = needsSignature ? { google: { thoughtSignature: NO_SIGNATURE } } : undefined
    return [{ ...part, toolCallId, providerOptions }]
  }

  const prompt = messages.flatMap((message): unknown[] => {
    if (message.role === 'system') return [message]
    if (message.role === 'tool') {
      const content = message.content.map((part) =>
        part.type === 'tool-result' ? { ...part, toolCallId: newIds.get(part.toolCallId) ?? part.toolCallId } : part,
      )
      return [{ ...message, content }]
    }
    const parts = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content
    if (message.role === 'user') return [{ ...message, content: parts }]
    newIds.clear()
    const own = parts as AssistantPart[]
    const content = writtenBy(message, target) ? own.map(restore) : own.flatMap(adopt)
    return content.length > 0 ? [{ ...message, content }] : []
  })
  return [{ role: 'system', content: system }, ...(prompt as Prompt)]
}

const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } }

/**
 * Anthropic caches only up to a marker, where the other providers find the prefix by themselves. Three places are
 * marked: the tools and system text, which the agent's runs share; the end, for the next step to read; and the end of
 * the step before, which Anthropic would not find behind more than 20 blocks.
 */
export function withCacheMarkers(prompt: Prompt, { kind, options }: ModelTarget): Prompt {
  if (kind !== 'anthropic' || 'cache_control' in options) return prompt
  const places = [0, prompt.findLastIndex(({ role }) => role === 'assistant') - 1, prompt.length - 1]
  return prompt.map((message, place) =>
    places.includes(place) ? { ...message, providerOptions: CACHE_UP_TO_HERE } : message,
  )
}

function restore(part: AssistantPart): AssistantPart {
  if (!part.providerOptions) return part
  // OpenAI would look an item up by its id, and it has stored none.
  const providerOptions = mapValues(part.providerOptions, (options) => omit(options, ['itemId']))
  // The compatible package keeps Gemini's signature under its own name, and sends back only what is under Google's.
  const thoughtSignature = part.providerOptions[COMPATIBLE]?.thoughtSignature
  return { ...part, providerOptions: thoughtSignature ? { google: { thoughtSignature } } : providerOptions }
}
