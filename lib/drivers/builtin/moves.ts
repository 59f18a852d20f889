import { cloneDeepWith, isEqual, isPlainObject, mapValues } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import { isTooLong, type JobRequest, MAX_OPEN_REQUESTS, type RequestContent } from '@/lib/protocol/requests'
import {
  type AnswerEntry,
  type CallEntry,
  type Entry,
  type OpenCall,
  openCalls,
  type ReplyEntry,
  type RequestEntry,
  toAnswer,
  type VerdictEntry,
} from './conversation'
import { type Ending, interruption } from './ending'
import { readQuestion } from './question'
import type { Redact } from './redact'
import { excerpt } from './report'
import { TOLD } from './told'
import type { OfferedTool } from './toolbox'

const MAX_CONTEXT_LENGTH = 10_000
const MAX_DESCRIPTION_LENGTH = 2000

/** A job's tools and rules as they are now, which may differ from when its calls were asked for. */
export interface Rules {
  tools: Map<string, Omit<OfferedTool, 'call'>>
  /** The name under which the model may ask a person, if it may. */
  questionTool?: string
  needsApproval(origin: OfferedTool['origin']): boolean
  redact: Redact
  locale: Locale
}

export type Move =
  /** The entry must be stored before the call is made. */
  | { kind: 'call'; call: OpenCall; entry: CallEntry }
  /** Answers a call without making it. `traced` is how the trace shows that, unless the call has a step already. */
  | { kind: 'answer'; call: OpenCall; entry: AnswerEntry; traced?: 'succeeded' | 'failed' | 'cancelled' }
  | { kind: 'request'; entry: RequestEntry }
  | { kind: 'wait'; requests: RequestEntry[] }
  | { kind: 'end'; ending: Ending }

/**
 * Decides what is done next about the latest reply's unanswered calls. It makes no difference whether the job has just
 * been taken up. The job waits only once nothing else is left, so a held call holds up no other.
 */
export function nextMove(conversation: Entry[], rules: Rules): Move {
  const requests: RequestEntry[] = []
  for (const call of openCalls(conversation)) {
    const last = call.history.at(-1)
    if (last?.kind === 'request') requests.push(last)
    else if (last?.kind === 'verdict') return afterVerdict(call, last, rules)
    else if (last?.kind === 'call') return afterCutOff(conversation, call, last, rules)
    else return firstMove(conversation, call, rules)
  }
  return { kind: 'wait', requests: requests.slice(0, MAX_OPEN_REQUESTS) }
}

function firstMove(conversation: Entry[], call: OpenCall, rules: Rules): Move {
  const { toolName, input, invalid } = call
  const { tools, questionTool, needsApproval, redact } = rules
  const tool = tools.get(toolName)
  if (!tool && toolName !== questionTool) return refuse(call, say('en', 'builtin.step.unknownTool'))
  if (invalid || !isPlainObject(input)) return refuse(call, say('en', 'builtin.step.badArguments'))
  if (!tool) {
    const question = readQuestion(input)
    if (typeof question === 'string') return refuse(call, question)
    return ask(conversation, call, { kind: 'question', ...hidden(question, redact) }, rules)
  }
  if (!needsApproval(tool.origin)) return make(call, tool, input)

  const description = tool.description && excerpt(redact(tool.description), MAX_DESCRIPTION_LENGTH)
  const shown = hidden({ arguments: input, inputSchema: tool.inputSchema }, redact)
  const move = ask(conversation, call, { kind: 'tool', ...tool.origin, ...shown, description }, rules)
  if (isTooLong(move.entry.request)) return refuse(call, TOLD.tooLong)
  return { ...move, entry: { ...move.entry, destination: tool.destination } }
}

/** The call was begun, and has no answer. */
function afterCutOff(conversation: Entry[], call: OpenCall, begun: CallEntry, rules: Rules): Move {
  const { origin, input } = begun
  const tool = rules.tools.get(call.toolName)
  const wasApproved = call.history.some(({ kind }) => kind === 'verdict')
  const mayRepeat = tool && begun.repeatable && isRepeatable(tool) && isSameTool(tool, begun)
  if (mayRepeat && (wasApproved || !rules.needsApproval(origin))) return make(call, tool, input)

  const question = say(rules.locale, 'builtin.cutOff.question', { ...origin })
  const about = (shown: JsonObject): Extract<Move, { kind: 'request' }> =>
    ask(
      conversation,
      call,
      { kind: 'question', question, choices: ['yes', 'no'], call: { ...origin, arguments: shown } },
      rules,
    )
  const whole = about(hidden(input, rules.redact))
  const cut = (value: unknown): string => excerpt(rules.redact(JSON.stringify(value)), MAX_CONTEXT_LENGTH)
  return isTooLong(whole.entry.request) ? about({ '…': cut(input) }) : whole
}

/** A verdict stands, even if its tool no longer needs one. */
function afterVerdict(call: OpenCall, { state, input }: VerdictEntry, { tools }: Rules): Move {
  const { request, destination } = call.history.at(-2) as RequestEntry
  if (request.kind === 'tool') {
    if (state !== 'approved') {
      const withheld = state === 'rejected' ? 'rejected' : 'expired'
      const entry: AnswerEntry = { ...toAnswer(call, { text: TOLD[withheld], failed: true }), instead: withheld }
      return { kind: 'answer', call, entry, traced: 'cancelled' }
    }
    const tool = tools.get(call.toolName)
    const origin = { server: request.server, tool: request.tool }
    if (!tool || !isSameTool(tool, { origin, destination })) return refuse(call, TOLD.toolChanged)
    const asked = call.input as JsonObject
    // An argument that was left as it was shown keeps the secret that was hidden in it.
    const kept = (value: unknown, name: string): unknown =>
      isEqual(value, request.arguments[name]) ? asked[name] : value
    return make(call, tool, input ? mapValues(input, kept) : asked)
  }

  if (request.kind === 'question' && request.call) {
    // Were it to go on, the model might repeat a call that took place.
    if (state !== 'answered') {
      return {
        kind: 'end',
        ending: interruption({ key: 'builtin.cutOff.unsettled', values: { tool: request.call.tool } }),
      }
    }
    const failed = input?.answer !== 'yes'
    return {
      kind: 'answer',
      call,
      entry: toAnswer(call, { text: failed ? TOLD.didNotTakePlace : TOLD.tookPlace, failed }),
    }
  }

  const failed = state !== 'answered'
  const text = failed ? TOLD[state === 'expired' ? 'unanswered' : 'declined'] : TOLD.answered(input?.answer)
  const entry: AnswerEntry = { ...toAnswer(call, { text, failed }), instead: 'question' }
  return { kind: 'answer', call, entry, traced: failed ? 'cancelled' : 'succeeded' }
}

function make(call: OpenCall, tool: Omit<OfferedTool, 'call'>, input: JsonObject): Move {
  const { origin, destination } = tool
  const entry = { index: call.index, origin, destination, input, repeatable: isRepeatable(tool) }
  return { kind: 'call', call, entry: { kind: 'call', ...entry } }
}

function refuse(call: OpenCall, text: string): Move {
  return { kind: 'answer', call, entry: toAnswer(call, { text, failed: true }), traced: 'failed' }
}

function ask(
  conversation: Entry[],
  { index }: OpenCall,
  content: Exclude<RequestContent, { kind: 'form' }>,
  { redact }: Rules,
): Extract<Move, { kind: 'request' }> {
  const { text } = conversation.findLast(({ kind }) => kind === 'reply') as ReplyEntry
  const context = excerpt(redact(text.trim()), MAX_CONTEXT_LENGTH) || undefined
  // The key is the entry's position, since a provider's ids for its calls may repeat.
  const request: JobRequest = { ...content, context, key: String(conversation.length) }
  return { kind: 'request', entry: { kind: 'request', index, request } }
}

function isSameTool(
  tool: Omit<OfferedTool, 'call'>,
  earlier: Pick<CallEntry, 'origin'> & { destination?: string },
): boolean {
  return isEqual(tool.origin, earlier.origin) && tool.destination === earlier.destination
}

function isRepeatable({ annotations }: Pick<OfferedTool, 'annotations'>): boolean {
  return annotations.readOnlyHint || annotations.idempotentHint
}

function hidden<Value>(value: Value, redact: Redact): Value {
  return cloneDeepWith(value, (part) => (typeof part === 'string' ? redact(part) : undefined))
}
