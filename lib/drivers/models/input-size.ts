import { asSchema, type ModelMessage, type ToolSet } from 'ai'
import { sumBy } from 'es-toolkit'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { estimateTokens, mostTokens } from './estimate'
import { writtenBy } from './prompt'

/** What a provider's template puts around each text, and around a list of tools. */
const TOKENS_AROUND_TEXT = 10
const TOKENS_AROUND_TOOLS = 700

export interface Input {
  system: string
  messages: ModelMessage[]
  tools: ToolSet
  /** What the provider counted for the request that its last reply answered. */
  countedTokens?: number
}

/** A request's input, in tokens. */
export interface InputSize {
  estimate: number
  /** No tokenizer counts more than this. */
  bound: number
}

/** Where this very model wrote the last reply, its own count stands, and only what came after is measured. */
export async function measureInput(input: Input, target: ModelTarget): Promise<InputSize> {
  const { system, messages, countedTokens } = input
  const replyAt = messages.findLastIndex(({ role }) => role === 'assistant')
  if (countedTokens && writtenBy(messages[replyAt], target)) {
    return measure(messages.slice(replyAt).flatMap(textsOf), countedTokens)
  }
  const tools = await Promise.all(
    Object.entries(input.tools).map(async ([name, { description, inputSchema }]) =>
      JSON.stringify({ name, description, parameters: await asSchema(inputSchema).jsonSchema }),
    ),
  )
  return measure([system, ...tools, ...messages.flatMap(textsOf)], tools.length > 0 ? TOKENS_AROUND_TOOLS : 0)
}

async function measure(texts: string[], known: number): Promise<InputSize> {
  const around = known + texts.length * TOKENS_AROUND_TEXT
  const bound = around + sumBy(texts, mostTokens)
  return { estimate: Math.min(bound, around + (await estimateTokens(texts.join('')))), bound }
}

/** Any part but plain text is taken as JSON, which holds its ids, arguments and sealed reasoning. */
function textsOf({ content }: ModelMessage): string[] {
  if (typeof content === 'string') return [content]
  return content.map((part) => (part.type === 'text' && !part.providerOptions ? part.text : JSON.stringify(part)))
}
