import {
  type Api,
  argumentsText,
  checkOpenAiSchema,
  DEFAULT_USAGE,
  pieces,
  type Refusal,
  SIGNATURE,
  type ToolSchema,
  unknownField,
} from './api'
import { compatible } from './chat-completions'

interface Item {
  type?: string
  id?: string
  call_id?: string
  encrypted_content?: string
}

interface Body {
  model: string
  input: Item[]
  max_output_tokens?: number
  include?: string[]
  reasoning?: object
  tools?: { name: string; parameters: ToolSchema }[]
}

const FIELDS =
  'model input instructions max_output_tokens max_tool_calls temperature top_p stream stream_options store include reasoning text tools tool_choice parallel_tool_calls metadata user service_tier truncation previous_response_id prompt_cache_key prompt_cache_retention safety_identifier'
const MIN_OUTPUT_TOKENS = 16

/** OpenAI's Responses API, for an account that stores nothing. */
export const openai: Api<Body> = {
  ...compatible,
  callPath: /^\/responses$/,
  check({ body }) {
    const { model, input, tools = [], max_output_tokens = MIN_OUTPUT_TOKENS } = body
    const extra = unknownField(body, FIELDS)
    if (extra) return [400, `Unknown parameter: '${extra}'.`]
    if (max_output_tokens < MIN_OUTPUT_TOKENS) return [400, "Invalid 'max_output_tokens': integer below minimum value."]
    if (body.reasoning && model.startsWith('gpt-4')) {
      return [400, "Unsupported parameter: 'reasoning.effort' is not supported with this model."]
    }
    const refusals = [
      ...input.map((item) => checkItem(item, input)),
      ...tools.map(({ name, parameters }) => checkOpenAiSchema(name, parameters)),
    ]
    return refusals.find(Boolean)
  },
  answer({ text, thinking, calls = [], cut, finish, usage: counts = DEFAULT_USAGE }, { body }, number) {
    const encrypted_content = body.include?.includes('reasoning.encrypted_content') ? SIGNATURE : null
    const reasoning = { type: 'reasoning', id: `rs_${number}`, summary: [], encrypted_content }
    const content = [{ type: 'output_text', text, annotations: [] }]
    const message = { type: 'message', id: `msg_${number}`, role: 'assistant', status: 'completed', content }
    const functionCalls = calls.map(([name, input], index) => ({
      type: 'function_call',
      id: `fc_${number}_${index}`,
      call_id: `call_${number}_${index}`,
      status: 'completed',
      name,
      arguments: argumentsText(input),
    }))
    const output = [...(thinking ? [reasoning] : []), ...(text ? [message] : []), ...functionCalls]
    const reason = finish ?? (cut ? 'max_output_tokens' : undefined)
    const head = { id: `resp_${number}`, object: 'response', created_at: 1, model: body.model, error: null }
    const whole = {
      ...head,
      status: reason ? 'incomplete' : 'completed',
      incomplete_details: reason ? { reason } : null,
      output,
      usage: counts && {
        input_tokens: counts[0],
        input_tokens_details: { cached_tokens: counts[2] ?? 0 },
        output_tokens: counts[1],
        total_tokens: counts[0] + counts[1],
      },
    }
    const events = output.flatMap((item, output_index) => {
      const isCall = 'arguments' in item
      const type = isCall ? 'response.function_call_arguments.delta' : 'response.output_text.delta'
      const deltas = pieces(isCall ? item.arguments : item === message ? text : '')
      const empty = isCall ? { arguments: '' } : { content: [] }
      return [
        { type: 'response.output_item.added', output_index, item: { ...item, ...empty, status: 'in_progress' } },
        ...deltas.map((delta) => ({ type, item_id: item.id, output_index, content_index: 0, delta })),
        { type: 'response.output_item.done', output_index, item },
      ]
    })
    return {
      whole,
      events: [{ type: 'response.created', response: { ...head, status: 'in_progress', output: [] } }, ...events],
      closing: [{ type: `response.${whole.status}`, response: whole }],
    }
  },
}

/** Azure's v1 API, in which a model is the name of a deployment. */
export const azure: Api<Body> = {
  ...openai,
  root: '/openai/v1',
  deploymentsPath: /^\/openai\/deployments\?.*api-version=(2022-12-01|2023-03-15-preview)/,
  keyOf: (headers) => headers['api-key'],
  check: (request) =>
    /api-version=\d/.test(request.path) ? [400, 'API version not supported'] : openai.check(request),
}

function checkItem({ type, id, call_id, encrypted_content }: Item, input: Item[]): Refusal | undefined {
  if (type === 'item_reference' || (type === 'reasoning' && !encrypted_content)) {
    return [404, `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`]
  }
  if (type === 'reasoning' && encrypted_content !== SIGNATURE)
    return [400, 'The encrypted content could not be verified.']
  if (type !== 'function_call') return undefined
  if (id && !input.some((item) => item.type === 'reasoning')) {
    return [400, `Item '${id}' of type 'function_call' was provided without its required 'reasoning' item.`]
  }
  const isAnswered = input.some((item) => item.type === 'function_call_output' && item.call_id === call_id)
  return isAnswered ? undefined : [400, `No tool output found for function call ${call_id}.`]
}
