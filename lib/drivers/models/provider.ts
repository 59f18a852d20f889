import type { LanguageModel } from 'ai'
import type { Connection, ModelTarget } from '@/lib/subjects/providers/connection'

/** A model of the AI SDK, and the types of its two calls. */
export type Model = Extract<LanguageModel, { specificationVersion: 'v3' }>
export type CallOptions = Parameters<Model['doStream']>[0]
export type Generated = Awaited<ReturnType<Model['doGenerate']>>
export type StreamPart =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never

/** The name under which the SDK keeps what is particular to an OpenAI-compatible server. */
export const COMPATIBLE = 'compatible'

const AZURE_HOST = /\.(openai|services\.ai|cognitiveservices)\.azure\.com$/

/** The address to which a call's path is added. The base URL's query is left out, since it must come after that path. */
export function apiRoot({ kind, baseUrl }: Connection): string {
  const { origin, hostname, pathname } = new URL(baseUrl)
  const path = pathname.replace(/\/+$/, '')
  // Azure's portal shows a resource's endpoint with no path, or with that of one deployment.
  const isAzureResource = kind === 'azure' && (path === '' || AZURE_HOST.test(hostname))
  return origin + (isAzureResource ? `${path.replace(/\/openai(\/.*)?$/, '')}/openai/v1` : path)
}

/** Only the package of this kind is loaded. */
export async function openModel(target: ModelTarget, fetch: typeof globalThis.fetch): Promise<Model> {
  // The address and the key are always given, or the SDK would read them from its own environment variables.
  const settings = { baseURL: apiRoot(target), apiKey: target.apiKey ?? '', fetch }
  switch (target.kind) {
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI(settings).responses(target.model)
    case 'azure':
      return (await import('@ai-sdk/azure')).createAzure(settings).responses(target.model)
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(target.model)
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(target.model)
    case 'mistral':
      return (await import('@ai-sdk/mistral')).createMistral(settings)(target.model)
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
      return createOpenAICompatible({ ...settings, name: COMPATIBLE, includeUsage: true })(target.model)
    }
  }
}
