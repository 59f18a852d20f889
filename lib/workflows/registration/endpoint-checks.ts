import { isEmptyObject } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Agent } from '@/lib/db/client'
import { type Card, type CardInterface, interfaceAt } from '@/lib/protocol/a2a-card'
import { requireCard } from '@/lib/subjects/agents/card'
import {
  type Endpoint,
  openEndpoint,
  readEndpointHeaders,
  readEndpointUrl,
  redactorFor,
  URL_FIELDS,
} from '@/lib/subjects/agents/endpoint'
import type { a2aSchema, CardView, EndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import { findAgent } from '@/lib/subjects/agents/find'
import { shownUrl } from '@/lib/subjects/tool-servers/url'
import { refuseController } from './controllers'

// These functions call the agent or look names up, so they come before the transaction that stores what they return.

const CARD_FIELD = 'a2a.cardUrl'

/** Where an agent is and what it is sent, as an admin typed it. What is left out stays as it is stored. */
export interface TypedAccess {
  url?: string
  headers?: Record<string, string>
  origin?: string
}

export interface Access extends Pick<Endpoint, 'url' | 'headers'> {
  /** Where its jobs go. */
  origin: string
  card?: Card
}

/** Returns null if nothing of it changes, and then the agent need not be up. */
export async function checkAccess(
  { db, secrets }: Studio,
  { workspaceId }: Actor,
  kind: EndpointKind,
  typed: TypedAccess,
  agent?: Agent,
): Promise<Access | null> {
  const field = `${kind}.${URL_FIELDS[kind]}`
  const stored = agent && openEndpoint(secrets, agent)
  // The address as it is shown, with its query hidden, stands for the stored one.
  const keepsUrl = stored && (typed.url === undefined || typed.url === shownUrl(stored.url))
  const url = keepsUrl ? stored.url : readEndpointUrl(typed.url ?? '', field).href
  const confirmed = typed.origin && readEndpointUrl(typed.origin, 'a2a.origin').origin
  const moves = url !== stored?.url || (confirmed !== undefined && confirmed !== agent?.address)
  if (!moves && !typed.headers) return null
  // Otherwise an admin could read a stored credential by having it sent to a server of their own.
  if (!typed.headers && !isEmptyObject(stored?.headers ?? {})) {
    throw invalid(`${kind}.headers`, 'toolServers.errors.headersAgain')
  }
  const headers = readEndpointHeaders(typed.headers ?? {}, `${kind}.headers`)
  await refuseController(db, workspaceId, [url], field)
  if (kind === 'http') return { url, headers, origin: new URL(url).origin }

  const card = await requireCard({ url, headers }, field)
  const seen = [confirmed, agent?.address, new URL(url).origin]
  const { origin, href } = readEndpointUrl(chooseInterface(card, seen).url, field)
  if (confirmed ? origin !== confirmed : !seen.includes(origin) && !isEmptyObject(headers)) {
    throw invalid('a2a.origin', 'endpoints.errors.otherOrigin', { origin })
  }
  await refuseController(db, workspaceId, [href], field)
  return { url, headers, origin, card }
}

/** The card's interface at the first of these origins that has one, or else the one that it prefers. */
function chooseInterface(card: Card, origins: (string | null | undefined)[]): CardInterface {
  return origins.flatMap((origin) => interfaceAt(card, origin ?? '') ?? [])[0] ?? (card.interfaces[0] as CardInterface)
}

function viewCard(card: Card, origin: string | null): CardView {
  const { name, description, skills, needsCredentials } = card
  const { protocolVersion, url } = chooseInterface(card, [origin])
  return { name, description, skills, needsCredentials, protocolVersion, origin: new URL(url).origin }
}

/** Shows an admin what they are about to add. The headers go only to the address that was typed with them. */
export async function previewCard(
  { db }: Studio,
  actor: Actor,
  { a2a }: { a2a: Omit<z.output<typeof a2aSchema>, 'origin'> },
): Promise<CardView> {
  requireAdmin(actor)
  const { href: url, origin } = readEndpointUrl(a2a.cardUrl, CARD_FIELD)
  const headers = readEndpointHeaders(a2a.headers ?? {}, 'a2a.headers')
  await refuseController(db, actor.workspaceId, [url], CARD_FIELD)
  return viewCard(await requireCard({ url, headers }, CARD_FIELD), origin)
}

/** An A2A agent's card as it is now, or null for another kind of agent. */
export async function getAgentCard(
  { db, secrets }: Studio,
  actor: Actor,
  { name }: { name: string },
): Promise<{ card: CardView | null }> {
  const agent = await findAgent(db, actor, name)
  if (agent.kind !== 'a2a') return { card: null }
  const endpoint = openEndpoint(secrets, agent)
  const card = viewCard(await requireCard(endpoint, 'name'), agent.address)
  const redact = redactorFor(endpoint, agent.id)
  return { card: JSON.parse(JSON.stringify(card), (_, value) => (typeof value === 'string' ? redact(value) : value)) }
}
