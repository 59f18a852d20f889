import { type Context, Hono } from 'hono'
import { StudioError } from '@/lib/base/errors'
import { idSchema } from '@/lib/base/schemas'
import { JWKS_PATH } from '@/lib/protocol/names'
import { type AgentKey, authenticateAgentKey } from '@/lib/subjects/auth/keys'
import { createEventIntake } from '@/lib/workflows/registration/event-intake'
import { lookUpAgent, receiveEvent } from '@/lib/workflows/registration/events'
import { recordUsage } from '@/lib/workflows/registration/usage'
import { MAX_BODY_BYTES, readJsonBody } from '../body'
import type { ApiStudio } from '../studio'

/** A registration lists every agent of its controller. */
export const MAX_EVENT_BYTES = 16 * 1024 * 1024

/** The SDK follows no redirect, so each path is answered with and without its trailing slash. */
function agentPaths(path: string): string[] {
  return [`/w/:workspace/api/v1/${path}`, `/w/:workspace/api/v1/${path}/`]
}

/** What agents call. */
export function wireRoutes(studio: ApiStudio): Hono {
  const intake = createEventIntake()

  async function authenticate(context: Context): Promise<AgentKey> {
    const presented = context.req.header('authorization')?.match(/^Api-Key +(.+)$/i)?.[1]
    const key = presented && (await authenticateAgentKey(studio, presented))
    if (!key) throw new StudioError('unauthenticated', 'protocol.agentKeyRequired')
    const named = context.req.param('workspace')?.trim().toLowerCase()
    if (named !== key.workspaceSlug) {
      throw new StudioError('forbidden', 'protocol.wrongWorkspace', { values: { workspace: key.workspaceSlug } })
    }
    return key
  }

  async function receive(
    context: Context,
    maxBytes: number,
    handle: (studio: ApiStudio, key: AgentKey, body: unknown) => Promise<object>,
  ): Promise<Response> {
    const key = await authenticate(context)
    const bytes = Number(context.req.header('content-length') ?? maxBytes)
    const answer = await intake(key.keyId, bytes, async () =>
      handle(studio, key, await readJsonBody(context.req.raw, maxBytes)),
    )
    return Response.json(answer)
  }

  return new Hono()
    .on('GET', [JWKS_PATH, `${JWKS_PATH}/`], (context) => context.json(studio.signer.jwks))
    .on('POST', agentPaths('ctrl-events'), (context) => receive(context, MAX_EVENT_BYTES, receiveEvent))
    .on('GET', agentPaths('agents/:id'), async (context) => {
      const key = await authenticate(context)
      return Response.json(await lookUpAgent(studio, key, idSchema.parse(context.req.param('id'))))
    })
    .on('POST', agentPaths('billing/consumption'), (context) => receive(context, MAX_BODY_BYTES, recordUsage))
}
