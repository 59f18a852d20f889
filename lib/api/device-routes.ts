import { Hono } from 'hono'
import { z } from 'zod'
import { parseInput } from '@/lib/base/input'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { clientAddress } from '@/lib/net/client-address'
import { pollDeviceLogin, startDeviceLogin } from '@/lib/subjects/people/device-login'
import { readJsonBody } from './body'
import type { ApiStudio } from './studio'

const MAX_DEVICE_BODY_BYTES = 4096
const NO_STORE = { 'cache-control': 'no-store' }

// Not strict: a newer command may send more.
const startSchema = z.object({ client_name: z.string().trim().max(MAX_NAME_LENGTH).nullish() })
const pollSchema = z.object({ device_code: z.string().trim() })

/** What `supervaizer login` calls. It sends no credentials. */
export function deviceRoutes(studio: ApiStudio): Hono {
  return new Hono()
    .post('/api/v1/cli/device/', async (context) => {
      const { client_name: name } = parseInput(startSchema, await readJsonBody(context.req.raw, MAX_DEVICE_BODY_BYTES))
      const address = clientAddress(context.req.raw.headers)
      return context.json(await startDeviceLogin(studio, address, name || 'supervaizer login'), 200, NO_STORE)
    })
    .post('/api/v1/cli/device/token/', async (context) => {
      const { device_code: code } = parseInput(pollSchema, await readJsonBody(context.req.raw, MAX_DEVICE_BODY_BYTES))
      const answer = await pollDeviceLogin(studio, code)
      return context.json(answer, 'error' in answer ? 400 : 200, NO_STORE)
    })
}
