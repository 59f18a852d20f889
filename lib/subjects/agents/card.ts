import { attempt } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/phrase'
import { SECOND } from '@/lib/base/time'
import { createOutbound, type Outbound } from '@/lib/net/outbound'
import { A2A_VERSION_HEADER, CARD_PATH, type Card, isSupervaizerCard, readCard } from '@/lib/protocol/a2a-card'
import type { Endpoint } from './endpoint'

const MAX_CARD_BYTES = 1024 * 1024
const CARD_TIMEOUT_MS = 4 * SECOND

type CardAddress = Pick<Endpoint, 'url' | 'headers'>

export interface CardProblem extends Phrase {
  /** The status of the answer, or the system's error code. */
  code?: string
  /** Whether asking again later may help. */
  passing?: boolean
}

/** Reads the card at an address or, if that is the agent's own address, at the well-known path under it. */
export async function fetchCard(outbound: Outbound, { url, headers }: CardAddress): Promise<Card | CardProblem> {
  const typed = new URL(url)
  const wellKnown = new URL(typed)
  wellKnown.pathname = `${typed.pathname.replace(/\/$/, '')}/${CARD_PATH}`
  if (typed.pathname.endsWith('.json')) return fetchAt(outbound, typed, headers)
  const first = await fetchAt(outbound, wellKnown, headers)
  if (!('key' in first) || first.passing || first.key === 'endpoints.card.supervaizer') return first
  const second = await fetchAt(outbound, typed, headers)
  return 'key' in second && second.key !== 'endpoints.card.supervaizer' ? first : second
}

async function fetchAt(outbound: Outbound, url: URL, headers: Endpoint['headers']): Promise<Card | CardProblem> {
  const reply = await outbound.send({
    url,
    method: 'GET',
    headers: { ...headers, [A2A_VERSION_HEADER]: '1.0' },
    maxBytes: MAX_CARD_BYTES,
    limit: CARD_TIMEOUT_MS,
    repeatable: true,
  })
  if (reply.kind === 'failure') {
    if (reply.cause === 'address_refused') return { key: 'toolServers.errors.addressRefused' }
    if (reply.cause === 'too_large') return { key: 'endpoints.card.tooLarge' }
    const code = reply.code ?? 'ETIMEDOUT'
    return { key: 'endpoints.card.unreachable', values: { code }, code, passing: true }
  }
  const { status } = reply
  const refusal = { code: `HTTP ${status}`, values: { status } }
  if (status === 401 || status === 403) return { key: 'endpoints.card.needsCredentials', ...refusal }
  if (status >= 400) return { key: 'endpoints.card.status', ...refusal, passing: status >= 500 || status === 429 }
  // A redirect would carry the headers to an address that the admin has not seen.
  if (status >= 300) return { key: 'endpoints.card.redirected', ...refusal }
  const [, document] = attempt(() => JSON.parse(new TextDecoder().decode(reply.body)))
  if (isSupervaizerCard(document)) return { key: 'endpoints.card.supervaizer' }
  const card = readCard(document, url.href)
  if (!card) return { key: 'endpoints.card.notACard' }
  return card.interfaces.length > 0 ? card : { key: 'endpoints.card.noInterface' }
}

/** For a person who is waiting: any problem is a refusal of this field. */
export async function requireCard(address: CardAddress, field: string): Promise<Card> {
  const outbound = createOutbound()
  const card = await fetchCard(outbound, address).finally(outbound.close)
  if ('key' in card) throw invalid(field, card.key, card.values)
  return card
}
