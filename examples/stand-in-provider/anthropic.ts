import { blocksOf, isMarked, MAX_MARKERS } from './anthropic-cache'
import {
  type Api,
  argumentsText,
  DEFAULT_USAGE,
  hasTopLevelUnion,
  pieces,
  type Refusal,
  SIGNATURE,
  type ToolSchema,
  unknownField,
} from './api'

interface Block {
  type: string
  text?: string
  thinking?: string
  signature?: string
  id?: string
  name?: string
  input?: unknown
  tool_use_id?: string
}

interface Body {
  model: string
  max_tokens?: number
  messages: { content: Block[] }[]
  thinking?: { type: string; budget_tokens?: number }
  tools?: { input_schema: ToolSchema }[]
}

const FIELDS =
  'model messages max_tokens system temperature top_p top_k stop_sequences stream thinking output_config tools tool_choice metadata service_tier cache_control'
const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

export const anthropic: Api<Body> = {
  root: '/v1',
  callPath: /^\/messages$/,
  keyOf: (headers) => headers['x-api-key'],
  check({ body, headers }) {
    const { messages, tools = [] } = body
    if (!headers['anthropic-version']) return [400, 'anthropic-version: header is required']
    const extra = unknownField(body, FIELDS)
    if (extra) return [400, `${extra}: Extra inputs are not permitted`]
    if (!body.max_tokens) return [400, 'max_tokens: Field required']
    if (blocksOf(body).filter(isMarked).length > MAX_MARKERS) {
      return [400, `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided.`]
    }
    const union = tools.findIndex(({ input_schema }) => hasTopLevelUnion(input_schema))
    if (union >= 0) {
      const rule = 'input_schema does not support oneOf, allOf, or anyOf at the top level'
      return [400, `tools.${union}.custom.input_schema: ${rule}`]
    }
    const problems = messages.flatMap(({ content }, index) =>
      content.map((block) => problemOf(block, messages[index + 1]?.content ?? [])),
    )
    const problem = problems.find(Boolean)
    return problem ? [400, problem] : checkThinking(body)
  },
  answer({ text, thinking, calls = [], cut, finish, usage: counts = DEFAULT_USAGE }, { body }, number) {
    const content: Block[] = [
      ...(thinking ? [{ type: 'thinking', thinking, signature: SIGNATURE }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(([name, input], index) => ({ type: 'tool_use', id: `toolu_${number}_${index}`, name, input })),
    ]
    const stop_reason = finish ?? (cut ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn')
    const [input, output_tokens, cached = 0, written = 0] = counts ?? [0, 0]
    const cache = { cache_read_input_tokens: cached, cache_creation_input_tokens: written }
    const usage = { input_tokens: input - cached - written, ...cache, output_tokens }
    const head = { id: `msg_${number}`, type: 'message', role: 'assistant', model: body.model }
    const message = { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } }
    return {
      whole: { ...head, content, stop_reason, usage },
      events: [{ type: 'message_start', message }, { type: 'ping' }, ...content.flatMap(eventsOf)],
      closing: [{ type: 'message_delta', delta: { stop_reason }, usage: { output_tokens } }, { type: 'message_stop' }],
    }
  },
  errorBody: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  modelList: (models) => ({ data: models.map((id) => ({ type: 'model', id })), has_more: false }),
}

function problemOf({ type, text, signature, id = '', input }: Block, next: Block[]): string | undefined {
  if (type === 'text' && !text?.trim()) return 'messages: text content blocks must contain non-whitespace text'
  if (type === 'thinking' && signature !== SIGNATURE) return 'Invalid `signature` in `thinking` block'
  if (type !== 'tool_use') return undefined
  if (!/^[\w-]+$/.test(id)) return "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
  if (typeof input !== 'object') return 'tool_use.input: Input should be a valid dictionary'
  const isAnswered = next.some(({ tool_use_id }) => tool_use_id === id)
  return isAnswered ? undefined : `\`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${id}`
}

function checkThinking({ model, thinking, max_tokens = 0 }: Body): Refusal | undefined {
  if (thinking?.type === 'adaptive' && model.includes('-4-5'))
    return [400, 'adaptive thinking is not supported on this model']
  if (thinking?.type !== 'enabled') return undefined
  const { budget_tokens = 0 } = thinking
  if (/-4-[78]|[a-z]-5/.test(model)) return [400, '"thinking.type.enabled" is not supported for this model.']
  if (budget_tokens < 1024) return [400, 'thinking.budget_tokens: Input should be greater than or equal to 1024']
  return max_tokens > budget_tokens ? undefined : [400, '`max_tokens` must be greater than `thinking.budget_tokens`']
}

function eventsOf(block: Block, index: number): object[] {
  const { type, text, thinking, signature, input } = block
  const [empty, deltas] =
    type === 'text'
      ? [{ text: '' }, pieces(text).map((piece) => ({ type: 'text_delta', text: piece }))]
      : type === 'thinking'
        ? [
            { thinking: '', signature: '' },
            [
              { type: 'thinking_delta', thinking },
              { type: 'signature_delta', signature },
            ],
          ]
        : [
            { input: {} },
            pieces(argumentsText(input)).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
          ]
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
}
