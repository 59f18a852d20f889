import { compact } from 'es-toolkit'
import { Webhook } from 'standardwebhooks'
import { SECOND } from '@/lib/base/time'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import { notSent } from '@/lib/drivers/endpoint/failures'
import { type EndpointLink, MAX_ANSWER_BYTES } from '@/lib/drivers/endpoint/link'
import { CALLBACK_HEADER, CALLBACK_PATH, callbackToken } from '@/lib/protocol/callback'
import type { Job, ReadAnswer } from '@/lib/protocol/job'
import { type Endpoint, redactorFor } from '@/lib/subjects/agents/endpoint'
import { readStartReply } from './answers'

/** Posts each input to one address. Such an agent cannot be asked or stopped: it answers, or it calls back. */
export function createHttpDriver(link: EndpointLink, agent: DrivenAgent): Driver {
  const repeatable = agent.honoursKey
  // An async function would hold on to the job's input until the answer came.
  function start({ id, input }: Job, signal: AbortSignal): Promise<ReadAnswer> {
    const endpoint = link.open(agent)
    if (!endpoint) return Promise.resolve(() => notSent('agent_unreachable'))
    const { settings, clock } = link.studio()
    const body = JSON.stringify(input)
    const headers = {
      ...endpoint.headers,
      ...sign(endpoint, id, body, clock.now()),
      'content-type': 'application/json',
      'idempotency-key': id,
      [CALLBACK_HEADER]: `${settings.url}${CALLBACK_PATH}/${id}/${callbackToken(endpoint.callbackKey, id)}`,
    }
    const url = new URL(endpoint.url)
    return link.outbound
      .send({ url, method: 'POST', headers, body, maxBytes: MAX_ANSWER_BYTES, limit: signal, repeatable })
      .then((reply) => () => readStartReply(reply, repeatable, redactorFor(endpoint, id)))
  }

  return {
    repeatable,
    warmUp: async () => {},
    // The signature holds the time, so all is left until the request leaves.
    prepareStart: (job) => (signal) => start(job, signal),
    form: async () => ({ kind: 'form', form: null }),
  }
}

function sign({ signingSecret, previous }: Endpoint, id: string, body: string, now: Date): Record<string, string> {
  const secrets = compact([signingSecret, previous && now < new Date(previous.until) && previous.signingSecret])
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / SECOND)),
    'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(' '),
  }
}
