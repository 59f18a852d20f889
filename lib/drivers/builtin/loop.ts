import { jsonSchema, type ToolSet } from 'ai'
import { isPlainObject, sortBy } from 'es-toolkit'
import { say } from '@/lib/base/phrase'
import { estimateTokens } from '@/lib/drivers/models/estimate'
import type { ToolAnswer } from '@/lib/drivers/tools/mcp'
import { MAX_OUTPUT_TOKENS } from './allowance'
import {
  type AnswerEntry,
  estimateInput,
  nextStep,
  type PromptEntry,
  type ReplyEntry,
  type ToolCall,
  toAnswer,
  toMessages,
} from './conversation'
import { type Ending, failure, outOfTokens } from './ending'
import type { Journal } from './journal'
import { askModel, type Line, type Reply } from './model'
import type { OfferedTool } from './toolbox'

/** Providers add instructions of their own to a request that offers tools. */
const TOOL_PREAMBLE_TOKENS = 500

export interface Work {
  line: Line
  journal: Journal
  tools: Map<string, OfferedTool>
  maxSteps?: number
}

/** Takes the journal's conversation to its end, a step at a time. Nothing but the conversation is carried over. */
export async function runSteps(work: Work): Promise<Ending> {
  const { journal, maxSteps } = work
  for (;;) {
    const step = nextStep(journal.conversation, maxSteps)
    if (step.kind === 'end') return step.ending
    journal.append(await (step.kind === 'model' ? callModel(work) : callTool(work, step.call)))
  }
}

async function callModel({ line, journal, tools }: Work): Promise<ReplyEntry> {
  const { conversation } = journal
  const reply = await askModel(line, {
    system: (conversation[0] as PromptEntry).system,
    messages: toMessages(conversation),
    tools: declare(tools),
    onText: journal.setDraft,
    inputTokens: estimateInput(conversation, () =>
      tools.size > 0 ? TOOL_PREAMBLE_TOKENS + estimateTokens([...tools]) : 0,
    ),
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
function declare(tools: Work['tools']): ToolSet {
  return Object.fromEntries(
    sortBy([...tools], [([name]) => name]).map(([name, { description, inputSchema }]) => [
      name,
      { description, inputSchema: jsonSchema({ ...inputSchema }) },
    ]),
  )
}

/** A reply that was cut short may hold half of a tool call, so none of its calls is made. */
function requireWhole({ finishReason, rationed, text }: Reply, { maxOutputTokens = MAX_OUTPUT_TOKENS }: Line): void {
  if (finishReason === 'length') {
    if (rationed) throw outOfTokens({ key: 'builtin.cutByBudget' }, text)
    throw failure({ key: 'builtin.provider.cut', values: { most: maxOutputTokens } }, text)
  }
  if (finishReason === 'content-filter' || finishReason === 'error')
    throw failure({ key: 'builtin.provider.withheld' }, text)
}

async function callTool({ journal, tools }: Work, call: ToolCall): Promise<AnswerEntry> {
  const { toolName, input, invalid } = call
  const tool = tools.get(toolName)
  const details = { tool: toolName, arguments: JSON.stringify(input) }
  let answer: ToolAnswer
  if (tool && !invalid && isPlainObject(input)) {
    await journal.beginStep({ kind: 'tool' }, details)
    answer = await tool.call(input)
  } else {
    journal.beginRefusedStep(details)
    answer = { text: say('en', tool ? 'builtin.step.badArguments' : 'builtin.step.unknownTool'), failed: true }
  }
  journal.endStep({ status: answer.failed ? 'failed' : 'succeeded', answer: answer.text })
  return toAnswer(call, answer)
}
