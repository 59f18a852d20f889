import type { AssistantContent, FinishReason, ProviderMetadata } from 'ai'
import { isPlainObject, toMerged } from 'es-toolkit'
import { storableJson } from '@/lib/protocol/text'
import type { Generated, StreamPart } from './provider'
import { withoutThinking } from './think-tags'
import { parseJson } from './transport'

type Part = Generated['content'][number]
type Written = Extract<Part, { type: 'text' | 'reasoning' }>

/** How servers say that the model finished, or ran out of room, where the SDK does not know the word. */
const FINISHED = /^(stop|eos|eos_token|end|end_turn|stop_sequence|complete|completed|tool_call|tool_use)?$/i
const OUT_OF_ROOM = /length|max_tokens|max_output/i

export interface ToolCall {
  toolCallId: string
  toolName: string
  input: unknown
  /** Set when the arguments are not a JSON object. `input` is then the text that the model wrote. */
  invalid?: boolean
}

/** A reply as far as it has come. */
export interface Draft extends Partial<Pick<Generated, 'finishReason' | 'usage'>> {
  content: Part[]
  /** All the text, reasoning and arguments received, to estimate the cost of a reply that breaks off. */
  received: string
}

/** Returns a function that adds each part of a stream to the draft. */
export function collectInto(draft: Draft): (part: StreamPart) => void {
  const open = new Map<string, Written>()

  function write(type: Written['type'], id: string, text: string, metadata?: ProviderMetadata): void {
    let part = open.get(`${type} ${id}`)
    if (!part) {
      part = { type, text: '' } as Written
      open.set(`${type} ${id}`, part)
      draft.content.push(part)
    }
    part.text += text
    draft.received += text
    if (metadata) part.providerMetadata = toMerged(part.providerMetadata ?? {}, metadata)
  }

  return (part) => {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        return write('text', part.id, 'delta' in part ? part.delta : '', part.providerMetadata)
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        return write('reasoning', part.id, 'delta' in part ? part.delta : '', part.providerMetadata)
      case 'tool-input-delta':
        draft.received += part.delta
        return
      case 'tool-call':
        return void draft.content.push(part)
      case 'finish':
        return void Object.assign(draft, { finishReason: part.finishReason, usage: part.usage })
    }
  }
}

/** Only a reason that is known to mean "finished" counts as that. */
export function readFinishReason({ unified, raw }: Generated['finishReason']): FinishReason {
  if (unified !== 'other') return unified
  if (FINISHED.test(raw ?? '')) return 'stop'
  return OUT_OF_ROOM.test(raw ?? '') ? 'length' : 'error'
}

export function textOf(content: Part[]): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('')
}

/** The reply's answer and tool calls, and its content as plain JSON that can be stored and sent again. */
export function readContent(parts: Part[]): { text: string; toolCalls: ToolCall[]; content: AssistantContent } {
  const written = textOf(parts)
  const text = withoutThinking(written)
  const lastText = parts.findLast((part) => part.type === 'text')
  const toolCalls: ToolCall[] = []
  const content = parts.flatMap((part): Exclude<AssistantContent, string> => {
    const providerOptions = part.providerMetadata
    if (part.type === 'reasoning') return [{ type: 'reasoning', text: part.text, providerOptions }]
    if (part.type === 'text') {
      // Tags may span several parts, so what is left of them all goes into the last.
      const kept = text === written ? part.text : part === lastText ? text : ''
      // Anthropic refuses a blank text.
      return kept.trim() ? [{ type: 'text', text: kept, providerOptions }] : []
    }
    if (part.type !== 'tool-call' || part.providerExecuted) return []
    const { toolCallId, toolName } = part
    const parsed = parseJson(part.input.trim() || '{}')
    const input = isPlainObject(parsed) ? parsed : undefined
    toolCalls.push({ toolCallId, toolName, ...(input ? { input } : { input: part.input, invalid: true }) })
    return [{ type: 'tool-call', toolCallId, toolName, input: input ?? {}, providerOptions }]
  })
  return storableJson({ text, toolCalls, content })
}
