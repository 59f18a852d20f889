import { jsonSchema, type ToolSet } from 'ai'
import { sortBy } from 'es-toolkit'
import { later, SECOND } from '@/lib/base/time'
import type { JobRequest, RequestAnswer } from '@/lib/protocol/requests'
import { MAX_OUTPUT_TOKENS } from './allowance'
import { nextStep, type PromptEntry, type ReplyEntry, type RequestEntry, toAnswer, toMessages } from './conversation'
import { type Ending, failure, HandedBack, outOfBudget } from './ending'
import type { Journal } from './journal'
import { askModel, type Line, type Reply } from './model'
import { type Move, nextMove, type Rules } from './moves'
import { QUESTION_DECLARATION } from './question'
import type { OfferedTool } from './toolbox'

/** With the age that a grant may have, this stays within the 30 seconds after which another node may take the job. */
const SEND_WITHIN_MS = 15 * SECOND

type Declared = Map<string, Pick<OfferedTool, 'description' | 'inputSchema'>>

export interface Work extends Rules {
  line: Line
  journal: Journal
  tools: Map<string, OfferedTool>
  maxSteps?: number
  /** Once the node is shutting down, no further call is begun. */
  closing: AbortSignal
  findAnswer(key: string): Promise<RequestAnswer | null>
}

/** The job can do nothing more until people have settled these. */
export interface Waiting {
  status: 'awaiting'
  requests: JobRequest[]
}

/** Takes the journal's conversation as far as it can go, a step at a time. Nothing else is carried over. */
export async function runSteps(work: Work): Promise<Ending | Waiting> {
  const { journal, maxSteps, closing } = work
  for (;;) {
    const step = nextStep(journal.conversation, maxSteps)
    const move = step.kind === 'tools' ? nextMove(journal.conversation, work) : step
    if (move.kind === 'end') return move.ending
    if (closing.aborted && (move.kind === 'model' || move.kind === 'call')) throw new HandedBack()

    if (move.kind === 'model') journal.append(await callModel(work))
    else if (move.kind === 'call') await callTool(work, move)
    else if (move.kind === 'answer') answerInstead(work, move)
    else if (move.kind === 'request') journal.append(move.entry)
    else if (!(await collectVerdicts(work, move.requests))) {
      return { status: 'awaiting', requests: move.requests.map(({ request }) => request) }
    }
  }
}

async function callModel({ line, journal, tools: offered, questionTool }: Work): Promise<ReplyEntry> {
  const tools: Declared = new Map(offered)
  if (questionTool) tools.set(questionTool, QUESTION_DECLARATION)
  const { conversation } = journal
  const reply = await askModel(line, {
    system: (conversation[0] as PromptEntry).system,
    messages: toMessages(conversation),
    tools: declare(tools),
    onText: journal.setDraft,
    countedTokens: conversation.findLast((entry) => entry.kind === 'reply')?.inputTokens,
  })
  requireWhole(reply, line)
  const { text, messages, inputTokens } = reply
  const toolCalls = reply.toolCalls.map(({ toolCallId, toolName, input, invalid }) => ({
    toolCallId,
    toolName,
    input,
    invalid,
  }))
  return { kind: 'reply', text, toolCalls, messages, inputTokens }
}

/** In the order of their names, since a server that lists them in another order would spoil the provider's cache. */
function declare(tools: Declared): ToolSet {
  return Object.fromEntries(
    sortBy([...tools], [([name]) => name]).map(([name, { description, inputSchema }]) => [
      name,
      { description, inputSchema: jsonSchema({ ...inputSchema }) },
    ]),
  )
}

/** A reply that was cut short may hold half of a tool call, so none of its calls is made. */
function requireWhole(
  { finishReason, rationedBy: of, text }: Reply,
  { maxOutputTokens = MAX_OUTPUT_TOKENS }: Line,
): void {
  if (finishReason === 'length') {
    if (of)
      throw outOfBudget(of, { key: of === 'day' ? 'builtin.cutByBudget' : 'builtin.cutByCap', values: { of } }, text)
    throw failure({ key: 'builtin.provider.cut', values: { most: maxOutputTokens } }, text)
  }
  if (finishReason === 'content-filter' || finishReason === 'error')
    throw failure({ key: 'builtin.provider.withheld' }, text)
}

async function callTool(
  { journal, tools, line: { clock } }: Work,
  { call, entry }: Extract<Move, { kind: 'call' }>,
): Promise<void> {
  await journal.beginStep({ kind: 'tool' }, { tool: call.toolName, arguments: JSON.stringify(entry.input) }, entry)
  const sendBy = later(clock.now(), SEND_WITHIN_MS)
  const answer = await (tools.get(call.toolName) as OfferedTool).call(entry.input, () => clock.now() <= sendBy)
  journal.endStep({ status: answer.failed ? 'failed' : 'succeeded', answer: answer.text })
  journal.append(toAnswer(call, answer))
}

function answerInstead({ journal }: Work, { call, entry, traced }: Extract<Move, { kind: 'answer' }>): void {
  if (traced) {
    journal.beginRefusedStep({ tool: call.toolName, arguments: JSON.stringify(call.input) })
    journal.endStep({ status: traced, answer: entry.text })
  }
  journal.append(entry)
}

/** Appends how people have settled these requests, and returns whether they have settled any. */
async function collectVerdicts({ journal, findAnswer }: Work, requests: RequestEntry[]): Promise<boolean> {
  const { length } = journal.conversation
  for (const { index, request } of requests) {
    const answer = await findAnswer(request.key)
    if (answer) journal.append({ kind: 'verdict', index, state: answer.state, input: answer.input, note: answer.note })
  }
  return journal.conversation.length > length
}
