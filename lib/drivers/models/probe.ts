import { uniq } from 'es-toolkit'
import { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { createWeb, type Web } from '@/lib/net/web'
import { type Connection, findConnection, type ModelTarget } from '@/lib/subjects/providers/connection'
import type { ModelList, ProviderTest } from '@/lib/subjects/providers/schemas'
import { callModel } from './call'
import { ProviderFault, toFault } from './fault'
import { apiRoot } from './provider'
import { readJson, send } from './transport'
import { knownWorkarounds, workaroundFor } from './workarounds'

const MAX_MODELS = 1000
const LIST_TIMEOUT_MS = 15 * SECOND
/** A local server may have to load the model first. */
const TEST_TIMEOUT_MS = MINUTE
const TEST_OUTPUT_TOKENS = 32
/** Later versions list deployments only to Azure's management API, which takes no key. */
const AZURE_DEPLOYMENTS_VERSION = '2023-03-15-preview'
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|gpt-image|sora|-ocr/i

const idsSchema = z.array(z.object({ id: z.string() })).transform((models) => models.map(({ id }) => id))

const googleModelSchema = z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })

const listSchema = z.union([
  // Ollama sends null while it has no model.
  z.object({ data: idsSchema.nullable() }).transform(({ data }) => data ?? []),
  idsSchema,
  z
    .object({ models: z.array(googleModelSchema) })
    .transform(({ models }) =>
      models
        .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
        .map(({ name }) => name),
    ),
])

export async function listProviderModels(studio: Studio, actor: Actor, { id }: { id: string }): Promise<ModelList> {
  const connection = await findConnection(studio, actor, id)
  requireAdmin(actor)
  const models = await fetchModels(connection)
  if (models instanceof ProviderFault) return { items: [], problem: describe(models, connection, actor) }
  return { items: models.map((model) => ({ id: model })), problem: null }
}

export async function testProvider(
  studio: Studio,
  actor: Actor,
  { id, model }: { id: string; model?: string },
): Promise<ProviderTest> {
  const connection = await findConnection(studio, actor, id)
  requireAdmin(actor)
  const outcome = model ? await tryModel({ ...connection, model }) : await fetchModels(connection)
  if (outcome instanceof ProviderFault) return { ok: false, message: describe(outcome, connection, actor) }
  const message = outcome
    ? say(actor.locale, 'providers.test.listed', { count: outcome.length })
    : say(actor.locale, 'providers.test.answered', { model: model ?? '' })
  return { ok: true, message }
}

function describe(fault: ProviderFault, connection: Connection, { locale }: Actor): string {
  const { key, values } = fault.toPhrase(connection)
  return say(locale, key, values)
}

/** The models that an agent could use, in alphabetical order. */
export async function fetchModels(connection: Connection): Promise<string[] | ProviderFault> {
  const web = createWeb()
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS)
  try {
    const read = connection.kind === 'azure' ? readDeployments : readModels
    const { data: ids } = listSchema.safeParse(await read(web, connection, signal))
    if (!ids) return new ProviderFault('unreadable', 'lasting')
    const names = ids.map((name) => name.replace(/^models\//, ''))
    const usable = names.filter((name) => name.length <= MAX_NAME_LENGTH && !NOT_FOR_CHAT.test(name))
    return uniq(usable).toSorted().slice(0, MAX_MODELS)
  } catch (error) {
    const fault = signal.aborted ? new ProviderFault('late', 'lasting') : toFault(error, web.sentCount() > 0)
    if (!fault) throw error
    return fault
  } finally {
    await web.close()
  }
}

async function readModels(web: Web, connection: Connection, signal: AbortSignal): Promise<unknown> {
  const { query, headers } = listRequest(connection)
  return readJson(await send(web, connection, `${apiRoot(connection)}/models${query}`, { headers, signal }))
}

/** An agent names a deployment, and Azure's list of models holds what could be deployed. */
async function readDeployments(web: Web, connection: Connection, signal: AbortSignal): Promise<unknown> {
  const baseUrl = new URL(connection.baseUrl)
  baseUrl.searchParams.set('api-version', AZURE_DEPLOYMENTS_VERSION)
  const address = `${apiRoot(connection).replace(/\/v1$/, '')}/deployments`
  const { headers } = listRequest(connection)
  try {
    return await readJson(await send(web, { ...connection, baseUrl: baseUrl.href }, address, { headers, signal }))
  } catch (error) {
    if (!(error instanceof ProviderFault) || error.type !== 'status') throw error
    // A gateway may not serve that old call. The models then show whether the address and the key are right.
    await readModels(web, connection, signal)
    return []
  }
}

/** The AI SDK has no call that lists models. */
function listRequest({ kind, apiKey = '' }: Connection): { query: string; headers: Record<string, string> } {
  switch (kind) {
    case 'anthropic':
      return { query: `?limit=${MAX_MODELS}`, headers: { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' } }
    case 'google':
      return { query: `?pageSize=${MAX_MODELS}`, headers: { 'x-goog-api-key': apiKey } }
    case 'azure':
      return { query: '', headers: { 'api-key': apiKey } }
    default:
      return { query: '', headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {} }
  }
}

/** Asks the model as a run would, but without waiting for a busy provider. Returns the fault, if there is one. */
export async function tryModel(target: ModelTarget): Promise<ProviderFault | undefined> {
  const signal = AbortSignal.timeout(TEST_TIMEOUT_MS)
  const workarounds = knownWorkarounds(target)
  for (;;) {
    const outcome = await callModel(target, {
      system: 'This is a test of the connection.',
      messages: [{ role: 'user', content: 'Answer with the word OK.' }],
      tools: {},
      inputTokens: 0,
      maxOutputTokens: TEST_OUTPUT_TOKENS,
      workarounds,
      signal,
    })
    if (!('fault' in outcome)) return undefined
    const workaround = workaroundFor(outcome.fault, workarounds)
    if (!workaround) return outcome.fault
    workarounds.push(workaround)
  }
}
