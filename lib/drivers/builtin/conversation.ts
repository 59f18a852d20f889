import type { ModelMessage, ToolResultPart } from 'ai'
import { estimateTokens } from '@/lib/drivers/models/estimate'
import type { ToolAnswer } from '@/lib/drivers/tools/mcp'
import { storable } from '@/lib/protocol/text'
import { DECLARATION_INSTRUCTIONS, readDeclaration } from './declaration'
import { type Ending, failure, outOfSteps } from './ending'

const DEFAULT_MAX_STEPS = 25
export const MAX_TOOL_CALLS = 500
export const MAX_TOOL_ANSWER_LENGTH = 50_000

export interface ToolCall {
  toolCallId: string
  toolName: string
  input: unknown
  /** Set when the model named no tool that it was offered, or its arguments are not JSON. */
  invalid?: boolean
}

export interface PromptEntry {
  kind: 'prompt'
  system: string
  message: ModelMessage
}

export interface ReplyEntry {
  kind: 'reply'
  text: string
  toolCalls: ToolCall[]
  /** The reply as later questions must repeat it, with any signatures of its provider. */
  messages: ModelMessage[]
  /** What the question turned out to cost. */
  inputTokens: number
}

export interface AnswerEntry extends Pick<ToolCall, 'toolCallId' | 'toolName'>, Pick<ToolAnswer, 'text' | 'failed'> {
  kind: 'answer'
}

/** A conversation is a prompt, then replies, each followed by the answers to its tool calls, in order. It is JSON. */
export type Entry = PromptEntry | ReplyEntry | AnswerEntry

export type NextStep = { kind: 'model' } | { kind: 'tool'; call: ToolCall } | { kind: 'end'; ending: Ending }

export interface PromptParts {
  systemPrompt: string
  serverInstructions?: { server: string; text: string }[]
  /** What changes from run to run, such as the date. */
  briefing: string
  taskPrompt: string
}

/** The system text is the same for each of an agent's runs, so that a provider can cache it with the tools. */
export function toPrompt({ systemPrompt, serverInstructions = [], briefing, taskPrompt }: PromptParts): PromptEntry {
  const fromServers = serverInstructions.map(({ server, text }) => `The tool server "${server}" says:\n${text}`)
  return {
    kind: 'prompt',
    system: [systemPrompt, DECLARATION_INSTRUCTIONS, ...fromServers].join('\n\n'),
    // One message, since some models refuse two in a row from the user.
    message: { role: 'user', content: [`${briefing}\n\n`, taskPrompt].map((text) => ({ type: 'text', text })) },
  }
}

export function toAnswer({ toolCallId, toolName }: ToolCall, { text, failed }: ToolAnswer): AnswerEntry {
  const cut = text.length - MAX_TOOL_ANSWER_LENGTH
  const kept = cut > 0 ? `${text.slice(0, -cut)}\n[${cut} more characters were left out]` : text || '[no output]'
  // A cut may leave half of a surrogate pair, for which Anthropic refuses the whole request.
  return { kind: 'answer', toolCallId, toolName, text: storable(kept), failed }
}

/** Decides what a job does next from its conversation alone. */
export function nextStep(conversation: Entry[], maxSteps = DEFAULT_MAX_STEPS): NextStep {
  const replies = conversation.filter((entry) => entry.kind === 'reply')
  const answers = conversation.filter((entry) => entry.kind === 'answer')
  const calls = replies.flatMap(({ toolCalls }) => toolCalls)
  const reply = replies.at(-1)
  if (reply?.toolCalls.length === 0) return { kind: 'end', ending: outcomeOf(reply.text, answers) }
  const call = calls[answers.length]
  if (!call) return { kind: 'model' }
  if (replies.length >= maxSteps) {
    return { kind: 'end', ending: outOfSteps({ key: 'builtin.tooManySteps', values: { most: maxSteps } }).ending }
  }
  if (calls.length > MAX_TOOL_CALLS) {
    return { kind: 'end', ending: outOfSteps({ key: 'builtin.tooManyCalls', values: { most: MAX_TOOL_CALLS } }).ending }
  }
  return { kind: 'tool', call }
}

function outcomeOf(lastReply: string, answers: AnswerEntry[]): Ending {
  const { declared, text } = readDeclaration(lastReply)
  const toolError = answers.every(({ failed }) => failed) ? answers.at(-1) : undefined
  // "Nothing new" is no excuse: a model whose tools all failed could not have looked.
  if (toolError && declared !== 'done') {
    return failure({ key: 'builtin.toolsFailed', values: { tool: toolError.toolName, error: toolError.text } }, text)
      .ending
  }
  if (declared === 'failed') {
    return { status: 'failed', why: text ? { key: 'builtin.gaveUp', values: { text } } : undefined }
  }
  // After its tools have done the work, a model may well have nothing to add.
  if (!text && !declared && answers.length === 0) return failure({ key: 'builtin.provider.empty' }).ending
  return { status: 'succeeded', result: text, nothingNew: declared === 'nothingNew' || undefined }
}

export function toMessages(entries: Entry[]): ModelMessage[] {
  const messages: ModelMessage[] = []
  for (const entry of entries) {
    const last = messages.at(-1)
    if (entry.kind === 'prompt') messages.push(entry.message)
    else if (entry.kind === 'reply') messages.push(...entry.messages)
    else if (last?.role === 'tool') last.content.push(toResultPart(entry))
    else messages.push({ role: 'tool', content: [toResultPart(entry)] })
  }
  return messages
}

function toResultPart({ toolCallId, toolName, text, failed }: AnswerEntry): ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: { type: failed ? 'error-text' : 'text', value: text } }
}

/** The input of the next model call: what the provider counted last time, and an estimate of what has been added. */
export function estimateInput(conversation: Entry[], estimateTools: () => number): number {
  const position = conversation.findLastIndex(({ kind }) => kind !== 'answer')
  const from = conversation[position] as PromptEntry | ReplyEntry
  const before = from.kind === 'reply' ? from.inputTokens : estimateTokens(from.system) + estimateTools()
  return before + estimateTokens(toMessages(conversation.slice(position)))
}
