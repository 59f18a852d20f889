import { jsonSchema, type ModelMessage, type ToolResultPart, type ToolSet } from 'ai'
import { isPlainObject } from 'es-toolkit'
import { say } from '@/lib/base/phrase'
import { estimateTokens } from '@/lib/drivers/models/estimate'
import type { ToolAnswer } from '@/lib/drivers/tools/mcp'
import { MAX_STEPS_PER_CASE } from '@/lib/protocol/cases'
import { storable } from '@/lib/protocol/text'
import { MAX_OUTPUT_TOKENS } from './allowance'
import { type Ending, failure, outOfSteps, outOfTokens } from './ending'
import type { ToolStep } from './journal'
import { askModel, type Line, type Reply } from './model'
import type { OfferedTool } from './toolbox'

const DEFAULT_MAX_STEPS = 25
/** As many as a run can show. */
export const MAX_TOOL_CALLS = MAX_STEPS_PER_CASE
export const MAX_TOOL_ANSWER_LENGTH = 50_000
/** Providers add instructions of their own to a request that offers tools. */
const TOOL_PREAMBLE_TOKENS = 500

export interface Task {
  systemPrompt: string
  taskPrompt: string
  maxSteps?: number
  tools: Map<string, OfferedTool>
  record(step: ToolStep): Promise<void>
}

type ToolCall = Reply['toolCalls'][number]

/** Asks the model, and calls the tools that it wants, until it has an answer. */
export async function converse(line: Line, task: Task): Promise<Ending> {
  const { systemPrompt: system, taskPrompt, maxSteps = DEFAULT_MAX_STEPS } = task
  const tools = declare(task.tools)
  const messages: ModelMessage[] = [{ role: 'user', content: taskPrompt }]
  const toolTokens = task.tools.size > 0 ? TOOL_PREAMBLE_TOKENS + estimateTokens([...task.tools]) : 0
  let inputTokens = estimateTokens(system) + estimateTokens(messages) + toolTokens
  let callCount = 0

  for (let step = 1; ; step++) {
    const reply = await askModel(line, { system, messages, tools, inputTokens })
    requireWhole(reply)
    if (reply.toolCalls.length === 0) {
      // After its tools have done the work, a model may well have nothing to add.
      if (callCount === 0 && !reply.text.trim()) throw failure({ key: 'builtin.provider.empty' })
      return { status: 'succeeded', result: reply.text.trim() }
    }
    if (step >= maxSteps) throw outOfSteps({ key: 'builtin.tooManySteps', values: { most: maxSteps } })
    if (callCount + reply.toolCalls.length > MAX_TOOL_CALLS) {
      throw outOfSteps({ key: 'builtin.tooManyCalls', values: { most: MAX_TOOL_CALLS } })
    }

    const content: ToolResultPart[] = []
    for (const call of reply.toolCalls) content.push(toResult(call, await useTool(line, task, call, ++callCount)))
    const added: ModelMessage[] = [...reply.messages, { role: 'tool', content }]
    messages.push(...added)
    inputTokens = reply.inputTokens + estimateTokens(added)
  }
}

function declare(tools: Task['tools']): ToolSet {
  return Object.fromEntries(
    [...tools].map(([name, { description, inputSchema }]) => [
      name,
      // OpenAI refuses an object schema without `properties`, which MCP allows.
      { description, inputSchema: jsonSchema({ properties: {}, ...inputSchema }) },
    ]),
  )
}

/** A reply that was cut short may hold half of a tool call, so none of its calls is made. */
function requireWhole({ finishReason, rationed, text }: Reply): void {
  if (finishReason === 'length') {
    if (rationed) throw outOfTokens({ key: 'builtin.cutByBudget' }, text)
    throw failure({ key: 'builtin.provider.cut', values: { most: MAX_OUTPUT_TOKENS } }, text)
  }
  if (finishReason === 'content-filter' || finishReason === 'error')
    throw failure({ key: 'builtin.provider.withheld' }, text)
}

async function useTool({ allowance, signal }: Line, task: Task, call: ToolCall, number: number): Promise<ToolAnswer> {
  const { toolName: name, input } = call
  const record = (status: ToolStep['status'], answer?: string): Promise<void> =>
    task.record({ number, name, input, status, answer })

  const tool = task.tools.get(name)
  if (!tool || call.invalid || !isPlainObject(input)) {
    const text = say('en', tool ? 'builtin.step.badArguments' : 'builtin.step.unknownTool')
    await record('failed', text)
    return { text, failed: true }
  }

  await allowance.takeAction()
  // Stored before the call, so that after a crash the run shows which tool may have acted.
  await record('in_progress')
  const answer = await tool.call(input).catch(async (error: unknown) => {
    await record(signal.aborted ? 'cancelled' : 'failed')
    throw error
  })
  await record(answer.failed ? 'failed' : 'completed', answer.text)
  return answer
}

function toResult({ toolCallId, toolName }: ToolCall, { text, failed }: ToolAnswer): ToolResultPart {
  const cut = text.length - MAX_TOOL_ANSWER_LENGTH
  const value = cut > 0 ? `${text.slice(0, -cut)}\n[${cut} more characters were left out]` : text || '[no output]'
  // A cut may leave half of a surrogate pair, for which Anthropic refuses the whole request.
  const output = { type: failed ? 'error-text' : 'text', value: storable(value) } as const
  return { type: 'tool-result', toolCallId, toolName, output }
}
