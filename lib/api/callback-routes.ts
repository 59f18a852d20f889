import { Hono } from 'hono'
import { CALLBACK_PATH } from '@/lib/protocol/callback'
import { findCalledBackRun, receiveCallback } from '@/lib/workflows/execution/callback'
import { createEventIntake } from '@/lib/workflows/registration/event-intake'
import { MAX_BODY_BYTES, readJsonBody } from './body'
import { refuseMethod } from './rest'
import type { ApiStudio } from './studio'

const ONE_RUN = `${CALLBACK_PATH}/:id/:token` as const

/** What HTTP agents call. The address is itself the credential, for one run. */
export function callbackRoutes(studio: ApiStudio): Hono {
  const intake = createEventIntake()
  return new Hono()
    .post(ONE_RUN, async (context) => {
      const run = await findCalledBackRun(studio, context.req.param('id'), context.req.param('token'))
      const bytes = Number(context.req.header('content-length') ?? MAX_BODY_BYTES)
      const receive = async () => receiveCallback(studio, run, await readJsonBody(context.req.raw, MAX_BODY_BYTES))
      return context.json(await intake(run.agentId, bytes, receive))
    })
    .all(ONE_RUN, (context) => refuseMethod(studio, context, ['POST']))
}
