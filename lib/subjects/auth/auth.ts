import { createHmac } from 'node:crypto'
import { apiKey } from '@better-auth/api-key'
import { type BetterAuthOptions, betterAuth } from 'better-auth'
import { prismaAdapter } from 'better-auth/adapters/prisma'
import { createAuthEndpoint } from 'better-auth/api'
import { setSessionCookie } from 'better-auth/cookies'
import type { Logger } from 'pino'
import { v7 as newId } from 'uuid'
import { z } from 'zod'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { DAY, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'
import { SIGN_IN_METHODS } from './session-rules'

/** `Studio` with better-auth, for code that handles passwords, sessions and keys. */
export interface AuthStudio extends Studio {
  auth: Auth
}

export const MIN_PASSWORD_LENGTH = 8
export const MAX_PASSWORD_LENGTH = 256
const SESSION_LIFETIME = 30 * DAY

export const KEY_KINDS = ['api', 'agent'] as const

export type KeyKind = (typeof KEY_KINDS)[number]

type Auth = ReturnType<typeof createAuth>

interface AuthParts {
  db: Db
  settings: Settings
  log: Logger
}

const sessionSchema = z.object({
  userId: z.string(),
  method: z.enum(SIGN_IN_METHODS),
  passedSecondFactor: z.boolean().optional(),
  createdAt: z.date().optional(),
})

/** Lets Studio sign in someone whom it has just checked by its own means, such as a one-time link. */
const vouchedSessions = {
  id: 'vouched-sessions',
  endpoints: {
    startSession: createAuthEndpoint.serverOnly({ method: 'POST', body: sessionSchema }, async (context) => {
      const { internalAdapter } = context.context
      const user = await internalAdapter.findUserById(context.body.userId)
      if (!user) throw context.error('NOT_FOUND')
      await setSessionCookie(context, {
        user,
        session: await internalAdapter.createSession(user.id, false, context.body),
      })
    }),
  },
}

/** What every better-auth of this Studio has, so that all read the same sessions. */
export function sharedOptions({ db, settings, log }: AuthParts) {
  const derive = (purpose: string): string => createHmac('sha256', settings.secret).update(purpose).digest('hex')
  return {
    baseURL: settings.url,
    secret: derive('sessions'),
    database: prismaAdapter(db, { provider: 'postgresql' }),
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_level, message) => log.error({ from: 'better-auth' }, message) },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: MAX_PASSWORD_LENGTH },
    user: { additionalFields: { twoFactorEnabled: { type: 'boolean', required: false, input: false } } },
    session: {
      // A page cannot set a cookie while it renders, so a session has a fixed end.
      expiresIn: SESSION_LIFETIME / SECOND,
      disableSessionRefresh: true,
      additionalFields: {
        method: { type: 'string', required: false, input: false },
        passedSecondFactor: { type: 'boolean', required: false, input: false },
      },
    },
    advanced: {
      database: { generateId: () => newId() },
      // Browsers share cookies between the ports of one host, so each Studio names its own.
      cookiePrefix: `studio-${derive(`cookie ${settings.url}`).slice(0, 8)}`,
    },
  } satisfies BetterAuthOptions
}

/** Only `auth.api` is ever called: none of better-auth's HTTP routes is served. */
export function createAuth(parts: AuthParts) {
  return betterAuth({
    ...sharedOptions(parts),
    plugins: [
      vouchedSessions,
      apiKey(
        KEY_KINDS.map((kind) => {
          const prefix = `studio_${kind}_`
          return {
            configId: kind,
            defaultPrefix: prefix,
            defaultKeyLength: 48,
            maximumNameLength: MAX_NAME_LENGTH,
            startingCharactersConfig: { charactersLength: prefix.length + 4 },
            rateLimit: { enabled: false },
          }
        }),
      ),
    ],
  })
}
