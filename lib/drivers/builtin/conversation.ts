import type { ModelMessage, ToolResultPart } from 'ai'
import { sortBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { ToolAnswer } from '@/lib/drivers/tools/mcp'
import type { JobRequest, RequestAnswer } from '@/lib/protocol/requests'
import { storable } from '@/lib/protocol/text'
import type { ToolOrigin } from '@/lib/subjects/agents/approval'
import { instructionsFor, readDeclaration } from './declaration'
import { type Ending, failure, outOfSteps } from './ending'
import { remarksOf } from './told'

const DEFAULT_MAX_STEPS = 25
export const MAX_TOOL_CALLS = 500
export const MAX_TOOL_ANSWER_LENGTH = 50_000

interface ToolCall {
  toolCallId: string
  toolName: string
  input: unknown
  /** Set when the model named no tool that it was offered, or its arguments are not JSON. */
  invalid?: boolean
}

export interface PromptEntry {
  kind: 'prompt'
  /** Of the agent's system prompt. */
  version: number | null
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

interface AboutCall {
  /** Which of the latest reply's calls. */
  index: number
}

/** A person is asked to approve the call, to answer it, or to say whether it took place. */
export interface RequestEntry extends AboutCall {
  kind: 'request'
  request: JobRequest
  /** Where a held call would have gone when it was shown. */
  destination?: string
}

export interface VerdictEntry extends AboutCall, Omit<RequestAnswer, 'request'> {
  kind: 'verdict'
}

/** From here on, the tool may have acted. */
export interface CallEntry extends AboutCall {
  kind: 'call'
  origin: ToolOrigin
  destination: string
  input: JsonObject
  /** Whether its server marked the tool as read-only or idempotent. */
  repeatable: boolean
}

export interface AnswerEntry extends AboutCall, Pick<ToolCall, 'toolCallId' | 'toolName'>, ToolAnswer {
  kind: 'answer'
  /** Set when it tells of a person, and so says nothing of whether the tools work. */
  instead?: 'rejected' | 'expired' | 'question'
}

/**
 * A conversation is a prompt, then replies, each followed by what became of its tool calls. Each call's last entry is
 * its answer. It is JSON, and all that a job needs in order to go on.
 */
export type Entry = PromptEntry | ReplyEntry | RequestEntry | VerdictEntry | CallEntry | AnswerEntry

/** A call of the latest reply that has no answer yet. */
export interface OpenCall extends ToolCall, AboutCall {
  history: Entry[]
}

export type NextStep = { kind: 'model' } | { kind: 'tools' } | { kind: 'end'; ending: Ending }

export interface PromptParts {
  systemPrompt: string
  version: number | null
  questionTool?: string
  serverInstructions?: { server: string; text: string }[]
  /** What changes from run to run, such as the date. */
  briefing: string
  taskPrompt: string
}

/** The system text is the same for each of an agent's runs, so that a provider can cache it with the tools. */
export function toPrompt(parts: PromptParts): PromptEntry {
  const { systemPrompt, version, questionTool, serverInstructions = [], briefing, taskPrompt } = parts
  const fromServers = serverInstructions.map(({ server, text }) => `The tool server "${server}" says:\n${text}`)
  return {
    kind: 'prompt',
    version,
    system: [systemPrompt, instructionsFor(questionTool), ...fromServers].join('\n\n'),
    // One message, since some models refuse two in a row from the user.
    message: { role: 'user', content: [`${briefing}\n\n`, taskPrompt].map((text) => ({ type: 'text', text })) },
  }
}

export function toAnswer(
  { toolCallId, toolName, index, history }: OpenCall,
  { text, failed }: ToolAnswer,
): AnswerEntry {
  const cut = text.length - MAX_TOOL_ANSWER_LENGTH
  const kept = cut > 0 ? `${text.slice(0, -cut)}\n[${cut} more characters were left out]` : text || '[no output]'
  const remarks = remarksOf(history.filter((entry) => entry.kind === 'verdict'))
  // A cut may leave half of a surrogate pair, for which Anthropic refuses the whole request.
  return { kind: 'answer', index, toolCallId, toolName, text: storable([...remarks, kept].join('\n\n')), failed }
}

export function openCalls(conversation: Entry[]): OpenCall[] {
  const position = conversation.findLastIndex(({ kind }) => kind === 'reply')
  const reply = conversation[position] as ReplyEntry | undefined
  const since = conversation.slice(position + 1)
  return (reply?.toolCalls ?? []).flatMap((call, index) => {
    const history = since.filter((entry) => 'index' in entry && entry.index === index)
    return history.at(-1)?.kind === 'answer' ? [] : { ...call, index, history }
  })
}

/** Decides what a job does next from its conversation alone. */
export function nextStep(conversation: Entry[], maxSteps = DEFAULT_MAX_STEPS): NextStep {
  const replies = conversation.filter((entry) => entry.kind === 'reply')
  const answers = conversation.filter((entry) => entry.kind === 'answer')
  const calls = replies.flatMap(({ toolCalls }) => toolCalls)
  const reply = replies.at(-1)
  if (reply?.toolCalls.length === 0)
    return { kind: 'end', ending: outcomeOf(reply.text, answers, withheldIn(conversation)) }
  if (answers.length === calls.length) return { kind: 'model' }
  if (replies.length >= maxSteps) {
    return { kind: 'end', ending: outOfSteps({ key: 'builtin.tooManySteps', values: { most: maxSteps } }).ending }
  }
  if (calls.length > MAX_TOOL_CALLS) {
    return { kind: 'end', ending: outOfSteps({ key: 'builtin.tooManyCalls', values: { most: MAX_TOOL_CALLS } }).ending }
  }
  return { kind: 'tools' }
}

/** The calls that were not approved, but for those whose tool then worked for a later reply. */
function withheldIn(conversation: Entry[]): AnswerEntry[] {
  let earlier: AnswerEntry[] = []
  const latest: AnswerEntry[] = []
  for (const entry of conversation) {
    if (entry.kind === 'reply') earlier.push(...latest.splice(0))
    if (entry.kind !== 'answer') continue
    if (entry.instead === 'rejected' || entry.instead === 'expired') latest.push(entry)
    else if (!entry.failed) earlier = earlier.filter(({ toolName }) => toolName !== entry.toolName)
  }
  return earlier
}

function outcomeOf(lastReply: string, answers: AnswerEntry[], withheld: AnswerEntry[]): Ending {
  const { declared, text } = readDeclaration(lastReply)
  // An expiry comes first, since nobody chose it, and so it must raise an alert.
  const missing = withheld.find(({ instead }) => instead === 'expired') ?? withheld[0]
  if (missing && declared !== 'done') {
    const reason = missing.instead === 'expired' ? 'call_expired' : 'call_rejected'
    return {
      status: 'cancelled',
      reason,
      why: { key: 'builtin.withheld', values: { tool: missing.toolName, reason } },
      result: text,
    }
  }
  const fromTools = answers.filter(({ instead }) => !instead)
  const toolError = fromTools.every(({ failed }) => failed) ? fromTools.at(-1) : undefined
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
  const answers: AnswerEntry[] = []
  // A held call is answered late, and some providers match answers to calls by their order.
  function addAnswers(): void {
    if (answers.length > 0)
      messages.push({ role: 'tool', content: sortBy(answers.splice(0), ['index']).map(toResultPart) })
  }
  for (const entry of entries) {
    if (entry.kind === 'prompt') messages.push(entry.message)
    else if (entry.kind === 'answer') answers.push(entry)
    else if (entry.kind === 'reply') {
      addAnswers()
      messages.push(...entry.messages)
    }
  }
  addAnswers()
  return messages
}

function toResultPart({ toolCallId, toolName, text, failed }: AnswerEntry): ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: { type: failed ? 'error-text' : 'text', value: text } }
}
