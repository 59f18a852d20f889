import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { DEFAULT_BASE_URLS, DEFAULT_PROVIDER_ID, type ProviderKind } from '@/lib/base/provider-kinds'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Provider } from '@/lib/db/client'
import type { AiSettings } from '@/lib/settings/settings'
import { findProvider } from './providers'
import type { Prices } from './schemas'

/** All that is needed to call a provider. It holds the key, so it must reach no page or log. */
export interface Connection {
  /** The provider's name, or null for that of the AI_ variables. */
  provider: string | null
  kind: ProviderKind
  baseUrl: string
  apiKey?: string
  options: JsonObject
  prices: Prices
}

export interface ModelTarget extends Connection {
  model: string
}

/** A model as an agent's definition names it. */
export interface ModelChoice {
  provider?: string
  model?: string
}

/** Returns null if the provider does not exist, or if no model is named for a provider of the workspace. */
export async function resolveModel(
  studio: Pick<Studio, 'db' | 'secrets' | 'settings'>,
  workspaceId: string,
  { provider: name, model }: ModelChoice,
): Promise<ModelTarget | null> {
  const { ai } = studio.settings
  if (name === undefined) return ai ? { ...defaultConnection(ai), model: model ?? ai.model } : null
  const provider = await studio.db.provider.findUnique({ where: { workspaceId_name: { workspaceId, name } } })
  return provider && model ? { ...connectionOf(studio, provider), model } : null
}

export async function findConnection(studio: Studio, actor: Actor, id: string): Promise<Connection> {
  if (id !== DEFAULT_PROVIDER_ID) return connectionOf(studio, await findProvider(studio.db, actor, id))
  if (!studio.settings.ai) throw new StudioError('not_found', 'providers.errors.notFound')
  return defaultConnection(studio.settings.ai)
}

export function defaultConnection({ provider: kind, baseUrl, apiKey }: AiSettings): Connection {
  return { provider: null, kind, baseUrl: addressOf(kind, baseUrl), apiKey, options: {}, prices: {} }
}

function connectionOf({ secrets }: Pick<Studio, 'secrets'>, provider: Provider): Connection {
  const kind = provider.kind as ProviderKind
  return {
    provider: provider.name,
    kind,
    baseUrl: addressOf(kind, provider.baseUrl),
    apiKey: provider.sealedKey ? secrets.open(provider.sealedKey) : undefined,
    options: provider.options as JsonObject,
    prices: provider.prices as Prices,
  }
}

/** A kind with no address of its own is never stored without one. */
function addressOf(kind: ProviderKind, baseUrl: string | null | undefined): string {
  return baseUrl ?? (DEFAULT_BASE_URLS[kind] as string)
}
