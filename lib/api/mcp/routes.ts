import { isPlainObject } from 'es-toolkit'
import { Hono } from 'hono'
import { StudioError } from '@/lib/base/errors'
import { MCP_PATH } from '@/lib/protocol/mcp'
import { MAX_BODY_BYTES, readJsonBody } from '../body'
import type { ServeCaller } from '../caller'
import { refuseMethod } from '../rest'
import type { ApiStudio } from '../studio'

/** MCP over Streamable HTTP. There is no session, so any node can answer any request. */
export function mcpRoutes(studio: ApiStudio, serveCaller: ServeCaller): Hono {
  const paths = [MCP_PATH, `${MCP_PATH}/`]
  return new Hono()
    .on('POST', paths, (context) =>
      serveCaller(context, async (actor) => {
        // The protocol requires this check, against pages that rebind their name to a local address.
        const origin = context.req.header('origin')
        if (origin && origin !== studio.settings.url) throw new StudioError('forbidden', 'api.mcp.otherOrigin')
        const message = await readJsonBody(context.req.raw, MAX_BODY_BYTES)
        // A batch would make many calls and count as one.
        if (!isPlainObject(message)) throw new StudioError('invalid_input', 'api.notAnObject')
        const { answerMcp } = await import('./server')
        return answerMcp(studio, { ...actor, via: 'mcp' }, context.req.raw, message)
      }),
    )
    .on('ALL', paths, (context) => refuseMethod(studio, context, ['POST']))
}
