import { asSchema, type FinishReason, type ModelMessage, type ToolSet } from 'ai'
import { once, throttle } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { createWeb, MAX_ANSWER_BYTES, type Web } from '@/lib/net/web'
import type { ReasoningEffort } from '@/lib/subjects/agents/builtin-definition'
import type { ModelTarget } from '@/lib/subjects/providers/connection'
import { callSettings } from './call-settings'
import { estimateTokens } from './estimate'
import { faultInBody, ProviderFault, toFault } from './fault'
import { signed, toPrompt, withCacheMarkers, writtenBy } from './prompt'
import { type CallOptions, openModel } from './provider'
import { collectInto, type Draft, readContent, readFinishReason, type ToolCall, textOf } from './reply'
import { answerSoFar, thinksFirst } from './think-tags'
import { toObjectSchema } from './tool-schema'
import { readJson, send, sniff, withOptions } from './transport'
import { NO_USAGE, readUsage, type Usage } from './usage'
import { applyWorkarounds, knownWorkarounds, type Workaround } from './workarounds'

/** A stream wraps every token in an event of its own. */
const STREAM_BYTES_PER_TOKEN = 500
const SHOW_TEXT_EVERY_MS = 100

export interface ModelRequest {
  system: string
  messages: ModelMessage[]
  /** Only their descriptions and schemas are used: the caller runs the tools. */
  tools: ToolSet
  /** An estimate for all of the above. */
  inputTokens: number
  maxOutputTokens: number
  reasoningEffort?: ReasoningEffort
  workarounds: Workaround[]
  signal: AbortSignal
  /** Is given the whole answer so far, which may also shrink. */
  onText?(text: string): void
  /** Called once the model has begun to write anything, even reasoning. */
  onOutput?(): void
}

export interface ModelReply {
  text: string
  toolCalls: ToolCall[]
  finishReason: FinishReason
  /** What to add to the conversation. It is plain JSON, and any other model can be given it. */
  messages: ModelMessage[]
  usage: Usage
}

/** A failed call may still cost what the provider had read and written. */
export type CallOutcome = ModelReply | { fault: ProviderFault; usage: Usage }

/** Ends a streaming call that was answered with one JSON body. */
class WholeBody extends Error {
  constructor(readonly body: unknown) {
    super('The answer was not streamed')
  }
}

/** What this model has needed so far in the conversation. */
export function workaroundsOf(target: ModelTarget, messages: ModelMessage[]): Workaround[] {
  const last = messages.findLast((message) => writtenBy(message, target))
  return writtenBy(last, target)?.workarounds ?? knownWorkarounds(target)
}

/** Makes one request to the model. It rejects only for an error of Studio's own. */
export async function callModel(target: ModelTarget, request: ModelRequest): Promise<CallOutcome> {
  const { inputTokens, maxOutputTokens, signal } = request
  const web = createWeb(Math.max(MAX_ANSWER_BYTES, maxOutputTokens * STREAM_BYTES_PER_TOKEN))
  const draft: Draft = { content: [], received: '' }
  const estimate = once(
    async (): Promise<Usage> => ({
      ...NO_USAGE,
      input: inputTokens,
      output: Math.min(await estimateTokens(draft.received), maxOutputTokens),
    }),
  )
  try {
    const finishReason = await generate(web, target, request, draft)
    const { content, ...reply } = readContent(draft.content)
    const messages = content.length > 0 ? [signed(content, target, request.workarounds)] : []
    return { ...reply, finishReason, messages, usage: await readUsage(draft.usage, estimate) }
  } catch (error) {
    const connected = web.sentCount() > 0
    const fault = signal.aborted ? new ProviderFault('late', 'lasting') : toFault(error, connected)
    if (!fault) throw error
    // Providers do not bill a request that they answer with an error before the model writes.
    const isFree = !connected || (['refused', 'status', 'reported'].includes(fault.type) && !draft.received)
    return { fault, usage: isFree ? NO_USAGE : await estimate() }
  } finally {
    await web.close()
  }
}

async function generate(web: Web, target: ModelTarget, request: ModelRequest, draft: Draft): Promise<FinishReason> {
  const { system, messages, maxOutputTokens, reasoningEffort, workarounds, signal } = request
  const prompt = toPrompt(system, messages, target)
  const tools = await declareTools(request.tools, target)
  const options: CallOptions = {
    // Writing to a cache costs extra, and with no tools there is no next step to read it.
    prompt: tools ? withCacheMarkers(prompt, target) : prompt,
    tools,
    ...callSettings(target, maxOutputTokens, reasoningEffort),
    abortSignal: signal,
    includeRawChunks: true,
  }
  const post: typeof fetch = (address, init) =>
    send(web, target, String(address), { ...init, body: finishBody(String(init?.body), target, workarounds) })

  let whole: typeof fetch = async (...call) => Response.json(await readJson(await post(...call)))
  if (!workarounds.includes('noStreaming')) {
    try {
      return await stream(post, target, options, request, draft)
    } catch (error) {
      if (!(error instanceof WholeBody)) throw error
      // The SDK reads the body that has already come, and nothing is sent again.
      whole = async () => Response.json(error.body)
    }
  }
  const { content, usage, finishReason } = await (await openModel(target, whole)).doGenerate(options)
  const received = content.map((part) => ('text' in part ? part.text : 'input' in part ? part.input : '')).join('')
  Object.assign(draft, { content, usage, received })
  return readFinishReason(finishReason)
}

async function stream(
  post: typeof fetch,
  target: ModelTarget,
  options: CallOptions,
  { onText, onOutput }: ModelRequest,
  draft: Draft,
): Promise<FinishReason> {
  const model = await openModel(target, async (...call) => {
    const { isStream, response } = await sniff(await post(...call))
    if (!isStream) throw new WholeBody(await readJson(response))
    return response
  })
  const collect = collectInto(draft)
  // A server that sends reasoning apart has taken it out of the text.
  const opensInReasoning = (): boolean =>
    thinksFirst(target.model) && !draft.content.some(({ type }) => type === 'reasoning')
  const showText = throttle(() => onText?.(answerSoFar(textOf(draft.content), opensInReasoning())), SHOW_TEXT_EVERY_MS)
  const begin = once(() => onOutput?.())
  let isSound = true
  try {
    for await (const part of (await model.doStream(options)).stream) {
      // Each package knows only its own provider's shape of an error.
      const fault = part.type === 'raw' && faultInBody(part.rawValue)
      if (fault) throw fault
      if (part.type === 'error') isSound = false
      collect(part)
      if (part.type === 'text-delta') showText()
      if (draft.received || draft.content.length > 0) begin()
    }
  } finally {
    showText.cancel()
  }
  const { finishReason } = draft
  // A stream that ends without saying why may hold half of an answer, and so may one with an event that is unreadable.
  if (!isSound || !finishReason || (finishReason.unified === 'other' && finishReason.raw === undefined)) {
    throw new ProviderFault('unfinished', 'passing')
  }
  return readFinishReason(finishReason)
}

async function declareTools(tools: ToolSet, { kind }: ModelTarget): Promise<CallOptions['tools']> {
  const declared = Object.entries(tools).map(async ([name, { description, inputSchema }]) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: toObjectSchema((await asSchema(inputSchema).jsonSchema) as JsonObject),
    // The Responses API would otherwise make the model fill in every optional argument.
    strict: kind === 'openai' || kind === 'azure' ? false : undefined,
  }))
  return declared.length > 0 ? Promise.all(declared) : undefined
}

function finishBody(body: string, { options }: ModelTarget, workarounds: Workaround[]): string {
  if (workarounds.length === 0 && Object.keys(options).length === 0) return body
  return JSON.stringify(applyWorkarounds(withOptions(JSON.parse(body), options), workarounds))
}
