import { randomUUID } from 'node:crypto'
import { noop, once } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { MINUTE } from '@/lib/base/time'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import { type Failure, notSent } from '@/lib/drivers/endpoint/failures'
import { type EndpointLink, MAX_CACHED_ENDPOINTS } from '@/lib/drivers/endpoint/link'
import type { Form } from '@/lib/forms/schema'
import { type Card, type CardInterface, interfaceAt } from '@/lib/protocol/a2a-card'
import type { Answer, Job } from '@/lib/protocol/job'
import { type CardProblem, fetchCard } from '@/lib/subjects/agents/card'
import { type Endpoint, redactorFor } from '@/lib/subjects/agents/endpoint'
import type { Request } from './client'

const CARD_LASTS_MS = MINUTE

/** A task has no id until its start is answered. Like silence, this proves nothing, and the answer may yet come. */
const NO_TASK_YET = notSent('no_answer', undefined, true)

const loadClient = once(() => import('./client'))

interface Found {
  endpoint: Endpoint
  card: Card
  at: CardInterface
}

/** An agent's card is read again every minute of use, so the agent may change its path or its version at any time. */
export function createA2aDrivers(link: EndpointLink): (agent: DrivenAgent) => Driver {
  const { outbound } = link
  const cards = new LRUCache<string, Promise<Card | CardProblem>>({ max: MAX_CACHED_ENDPOINTS, ttl: CARD_LASTS_MS })

  async function find(agent: DrivenAgent, { fresh = false } = {}): Promise<Found | Failure> {
    const endpoint = link.open(agent)
    if (!endpoint) return notSent('agent_unreachable')
    const key = agent.sealedEndpoint ?? ''
    const known = fresh ? undefined : cards.get(key)
    const reading = known ?? fetchCard(outbound, endpoint)
    if (!known) cards.set(key, reading)
    const card = await reading
    // Tasks and credentials go only to the origin that an admin has seen, whatever the card says by now.
    const at = 'key' in card ? undefined : interfaceAt(card, agent.address ?? '')
    if (!at) cards.delete(key)
    if ('key' in card) return failureOfCard(card)
    return at ? { endpoint, card, at } : notSent('card_unusable', 'origin_changed')
  }

  async function send(agent: DrivenAgent, runId: string, request: Request): Promise<Answer> {
    const [found, { call }] = await Promise.all([find(agent), loadClient()])
    if ('kind' in found) return found
    const { endpoint, card, at } = found
    const redact = redactorFor(endpoint, runId)
    return call({ outbound, at, headers: endpoint.headers, takesJson: card.takesJson, redact }, request)
  }

  return (agent) => {
    const about = ({ id, remoteId }: Job, request: (taskId: string) => Request): Promise<Answer> =>
      remoteId ? send(agent, id, request(remoteId)) : Promise.resolve(NO_TASK_YET)
    return {
      // The protocol only says that an agent may drop a message that it has seen before.
      repeatable: false,
      warmUp: () => Promise.all([find(agent), loadClient()]).then(noop, noop),
      prepareStart:
        ({ id, input }) =>
        (signal) =>
          send(agent, id, { method: 'send', messageId: id, input, signal }).then((answer) => () => answer),
      sync: (job) => about(job, (taskId) => ({ method: 'get', taskId })),
      stop: (job) => about(job, (taskId) => ({ method: 'cancel', taskId })),
      answer: (job, { input }) =>
        about(job, (taskId) => ({
          method: 'send',
          messageId: randomUUID(),
          taskId,
          input: { taskPrompt: input?.answer },
        })),
      async form() {
        const found = await find(agent, { fresh: true })
        return 'kind' in found ? found : { kind: 'form', form: formOf(found.card) }
      },
    }
  }
}

function failureOfCard({ key, code, passing }: CardProblem): Failure {
  if (key === 'toolServers.errors.addressRefused') return notSent('address_refused')
  if (passing) return notSent('agent_unreachable', code, true)
  return notSent('card_unusable', code)
}

/** The message is not required, since an input may hold only data. */
function formOf({ skills }: Card): Form {
  const placeholder = skills.flatMap(({ examples }) => examples)[0]
  const field = { id: 'taskPrompt', label: 'Message', type: 'text', multiline: true } as const
  return { fields: [{ ...field, ...(placeholder && { placeholder }) }] }
}
