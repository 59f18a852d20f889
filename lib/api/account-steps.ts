import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { parseInput } from '@/lib/base/input'
import { LOCALES } from '@/lib/base/locale'
import { nameSchema } from '@/lib/base/schemas'
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/lib/subjects/auth/auth'
import type { AccountSteps, Step } from '@/lib/subjects/people/account-types'
import { approveDevice, denyDevice, readDevice } from '@/lib/subjects/people/device-review'
import { acceptInvitation, readInvitation } from '@/lib/subjects/people/join'
import { changePassword } from '@/lib/subjects/people/passwords'
import { updateProfile } from '@/lib/subjects/people/profile'
import { completeReset, readReset, requestReset } from '@/lib/subjects/people/resets'
import {
  emailSchema,
  newPasswordSchema,
  passwordSchema,
  referenceSchema,
  slugSchema,
} from '@/lib/subjects/people/schemas'
import {
  answerChallenge,
  beginSecondFactor,
  confirmSecondFactor,
  readChallenge,
  readSecurity,
  renewRecoveryCodes,
  turnOffSecondFactor,
} from '@/lib/subjects/people/second-factor'
import { completeSetup, needsSetup, readSetup } from '@/lib/subjects/people/setup'
import { signIn, signInByLink, signOut } from '@/lib/subjects/people/sign-in'
import { finishSso, startSso } from '@/lib/subjects/people/sso'
import type { Outcome, Visit } from '@/lib/subjects/people/visitor'
import { createWorkspace } from '@/lib/subjects/people/workspaces'
import { toFailure } from './failure'
import type { ApiStudio } from './studio'

const token = referenceSchema
const code = referenceSchema
/** A password that is validated later, once it is known whether one is needed. */
const later = z.string().max(MAX_PASSWORD_LENGTH).optional()
/** The way back waits in a cookie, which has little room. */
const MAX_NEXT_LENGTH = 1000
const nextPath = z.string().transform((path) => (path.length > MAX_NEXT_LENGTH ? '/' : path))
const fromProvider = z.string().max(8192).optional()

export function createAccountSteps(studio: ApiStudio): AccountSteps {
  const { sso } = studio.settings

  function step<Shape extends z.ZodRawShape, Value>(
    shape: Shape,
    run: (studio: ApiStudio, visit: Visit, input: z.output<z.ZodObject<Shape>>) => Promise<Outcome<Value>>,
  ): Step<unknown, Value> {
    const schema = z.strictObject(shape)
    return async (headers, locale, input) => {
      try {
        const { value, cookies = [] } = await run(studio, { headers, locale }, parseInput(schema, input))
        return { ok: true, value, cookies }
      } catch (error) {
        return { ...toFailure(studio, error, locale), cookies: [] }
      }
    }
  }

  return {
    readOptions: step({}, async () => ({
      value: {
        needsSetup: await needsSetup(studio.db),
        canEmail: studio.settings.smtp !== undefined,
        minPasswordLength: MIN_PASSWORD_LENGTH,
        sso: sso ? { name: sso.name ?? null, required: sso.required } : null,
      },
    })),
    readSetup: step({ token }, readSetup),
    completeSetup: step(
      { token, name: nameSchema, email: emailSchema, password: newPasswordSchema, workspace: nameSchema },
      completeSetup,
    ),
    signIn: step({ email: emailSchema, password: passwordSchema }, signIn),
    signInByLink: step({ token }, signInByLink),
    startSso: step({ next: nextPath }, startSso),
    finishSso: step({ state: fromProvider, code: fromProvider, iss: fromProvider, error: fromProvider }, finishSso),
    readChallenge: step({}, readChallenge),
    answerChallenge: step({ code }, answerChallenge),
    signOut: step({}, signOut),
    readInvitation: step({ token }, readInvitation),
    acceptInvitation: step({ token, name: later, password: later }, acceptInvitation),
    requestReset: step({ email: emailSchema }, requestReset),
    readReset: step({ token }, readReset),
    completeReset: step({ token, password: newPasswordSchema }, completeReset),
    changePassword: step({ currentPassword: passwordSchema, newPassword: newPasswordSchema }, changePassword),
    readSecurity: step({}, readSecurity),
    beginSecondFactor: step({ password: later }, beginSecondFactor),
    renewRecoveryCodes: step({ password: later, code }, renewRecoveryCodes),
    turnOffSecondFactor: step({ password: later, code }, turnOffSecondFactor),
    confirmSecondFactor: step({ code }, confirmSecondFactor),
    updateProfile: step(
      {
        name: nameSchema.optional(),
        locale: z.enum(LOCALES).optional(),
        base: baseSchema(z.strictObject({ name: nameSchema })),
      },
      updateProfile,
    ),
    createWorkspace: step({ name: nameSchema, slug: slugSchema.optional() }, createWorkspace),
    readDevice: step({ code }, readDevice),
    approveDevice: step({ code, workspace: referenceSchema }, approveDevice),
    denyDevice: step({ code }, denyDevice),
  }
}
