import {
  type Answer,
  type Api,
  argumentsText,
  bearerOf,
  checkOpenAiSchema,
  DEFAULT_USAGE,
  type ModelRequest,
  pieces,
  type Refusal,
  type Said,
  SIGNATURE,
  type ToolSchema,
  unknownField,
} from './api'
import { checkSignature } from './google'

interface Message {
  role: string
  tool_call_id?: string
  tool_calls?: { id: string; extra_content?: { google?: { thought_signature?: string } } }[]
}

interface Body {
  model: string
  messages: Message[]
  max_tokens?: number
  reasoning_effort?: string
  stream_options?: { include_usage?: boolean }
  tools?: { function: { name: string; parameters: ToolSchema } }[]
}

const MISTRAL_FIELDS =
  'model messages max_tokens temperature top_p stop stream random_seed response_format tools tool_choice parallel_tool_calls presence_penalty frequency_penalty n safe_prompt reasoning_effort prompt_mode metadata prediction'

/** A gateway: it behaves as OpenAI or as Gemini does when the model's name holds theirs. */
export const compatible: Api<Body> = {
  root: '/v1',
  callPath: /^\/chat\/completions$/,
  keyOf: bearerOf,
  check: ({ body }) => checkToolResults(body) ?? checkAsOpenAi(body) ?? checkAsGemini(body),
  answer: (said, request, number) => answer(said, request, (index) => `call_${number}_${index}`, false),
  errorBody: (status, message) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error' },
  }),
  modelList: (models) => ({ object: 'list', data: models.map((id) => ({ id, object: 'model' })) }),
}

export const mistral: Api<Body> = {
  ...compatible,
  check({ body }) {
    const extra = unknownField(body, MISTRAL_FIELDS)
    if (extra) return [422, `Extra inputs are not permitted: ${extra}`]
    if (![undefined, 'none', 'high'].includes(body.reasoning_effort)) return [400, 'reasoning_effort is not supported']
    const ids = body.messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id))
    const badId = ids.find((id) => !/^[a-zA-Z0-9]{9}$/.test(id))
    if (badId) return [400, `Tool call id was ${badId} but must be a-z, A-Z, 0-9, with a length of 9.`]
    if (body.messages.some(({ role }, index) => role === 'user' && body.messages[index - 1]?.role === 'tool')) {
      return [400, "Unexpected role 'user' after role 'tool'"]
    }
    return checkToolResults(body)
  },
  answer: (said, request, number) => answer(said, request, (index) => `${number}m${index}`.padStart(9, 'M'), true),
  errorBody: (_, message) => ({ object: 'error', message, type: 'invalid_request_error', param: null, code: null }),
}

function checkToolResults({ messages }: Body): Refusal | undefined {
  const asked = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id))
  const answered = messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])
  if (asked.toSorted().join() === answered.toSorted().join()) return undefined
  return [
    400,
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.",
  ]
}

function checkAsOpenAi({ model, max_tokens, reasoning_effort, tools = [] }: Body): Refusal | undefined {
  if (!model.includes('gpt-')) return undefined
  if (model.includes('gpt-5') && max_tokens !== undefined) {
    return [
      400,
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    ]
  }
  if (model.includes('gpt-5.6') && tools.length > 0 && reasoning_effort !== 'none') {
    const advice = "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
    return [
      400,
      `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. ${advice}`,
    ]
  }
  return tools.map((tool) => checkOpenAiSchema(tool.function.name, tool.function.parameters)).find(Boolean)
}

function checkAsGemini({ model, messages }: Body): Refusal | undefined {
  const firstCalls = messages.flatMap(({ tool_calls }) => tool_calls?.[0] ?? [])
  return firstCalls.map((call) => checkSignature(model, call.extra_content?.google?.thought_signature)).find(Boolean)
}

function answer(said: Said, { body }: ModelRequest<Body>, idOf: (index: number) => string, isMistral: boolean): Answer {
  const { text, thinking, calls = [], cut, usage: counts = DEFAULT_USAGE } = said
  const isGemini = body.model.includes('gemini')
  const toolCalls = calls.map(([name, input], index) => ({
    id: idOf(index),
    type: 'function',
    function: { name, arguments: argumentsText(input) },
    ...(isGemini && index === 0 && { extra_content: { google: { thought_signature: SIGNATURE } } }),
  }))
  const finish_reason = said.finish ?? (cut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop')
  const usage = counts && {
    prompt_tokens: counts[0],
    // Gemini counts its thinking, here half of the output, only in the total.
    completion_tokens: isGemini && thinking ? Math.floor(counts[1] / 2) : counts[1],
    total_tokens: counts[0] + counts[1],
    prompt_tokens_details: { cached_tokens: counts[2] ?? 0 },
  }
  const thought = { type: 'thinking', thinking: [{ type: 'text', text: thinking }] }
  const reasoning = isMistral ? { content: [thought] } : { reasoning_content: thinking }
  const content = isMistral && thinking ? [thought, { type: 'text', text: text ?? '' }] : (text ?? null)
  const message = {
    role: 'assistant',
    ...(thinking && reasoning),
    content,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
  }
  const head = { id: 'chatcmpl-1', created: 1, model: body.model }
  const chunk = (delta: object, reason: string | null = null): object => ({
    ...head,
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason: reason }],
  })
  // Mistral and Gemini send a call whole, and OpenAI its arguments in pieces.
  const callDeltas = toolCalls.flatMap((call, index): object[] =>
    isMistral || isGemini
      ? [{ ...call, index: isGemini ? undefined : index }]
      : [
          { ...call, index, function: { name: call.function.name, arguments: '' } },
          ...pieces(call.function.arguments).map((piece) => ({ index, function: { arguments: piece } })),
        ],
  )
  const last = chunk({}, finish_reason)
  const usageChunks = body.stream_options?.include_usage ? [{ ...head, choices: [], usage }] : []
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      chunk({ role: 'assistant', content: '' }),
      ...(thinking ? [chunk(reasoning)] : []),
      ...pieces(text).map((piece) => chunk({ content: piece })),
      ...callDeltas.map((delta) => chunk({ tool_calls: [delta] })),
    ],
    closing: [...(isMistral ? [{ ...last, usage }] : [last, ...usageChunks]), '[DONE]'],
  }
}
