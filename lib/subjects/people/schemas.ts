import { z } from 'zod'
import { ROLES } from '@/lib/base/actor'
import { baseSchema } from '@/lib/base/edit'
import { LOCALES } from '@/lib/base/locale'
import { isoSchema, MAX_NAME_LENGTH, nameSchema, pageQuery } from '@/lib/base/schemas'
import { KEY_KINDS, MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/lib/subjects/auth/auth'

const MAX_EMAIL_LENGTH = 254
export const MAX_SLUG_LENGTH = 63

const lowerCase = z.string().trim().toLowerCase()
/** The id of a person or a key, a token or a code. One that matches nothing is refused where it is looked up. */
export const referenceSchema = z.string().trim().min(1).max(MAX_NAME_LENGTH)

export const emailSchema = lowerCase.max(MAX_EMAIL_LENGTH).pipe(z.email())
export const newPasswordSchema = z.string().min(MIN_PASSWORD_LENGTH).max(MAX_PASSWORD_LENGTH)
export const passwordSchema = z.string().min(1).max(MAX_PASSWORD_LENGTH)
export const slugSchema = lowerCase
  .max(MAX_SLUG_LENGTH)
  .refine((slug) => /^[a-z0-9][a-z0-9_-]*$/.test(slug), { params: { key: 'auth.badSlug' } })

const roleInput = lowerCase.pipe(z.enum(ROLES))
const kindInput = lowerCase.pipe(z.enum(KEY_KINDS))
const handTo = referenceSchema
  .optional()
  .describe('The id of the admin or member who takes over the missions that this person owns alone')

export const byReferenceSchema = z.strictObject({ id: referenceSchema })

export const listMembersSchema = z.strictObject({
  search: z.string().trim().max(MAX_NAME_LENGTH).optional(),
  ...pageQuery,
})
export const changeRoleSchema = byReferenceSchema.extend({
  role: roleInput,
  handTo,
  base: baseSchema(z.strictObject({ role: roleInput })),
})
export const removeMemberSchema = byReferenceSchema.extend({ handTo })
export const createInvitationSchema = z.strictObject({
  email: emailSchema,
  role: roleInput.default('member'),
  sendEmail: z.boolean().default(true).describe('Whether to email the link, when Studio has a mail server'),
})
export const listInvitationsSchema = z.strictObject(pageQuery)
export const listKeysSchema = z.strictObject({ kind: kindInput.optional(), ...pageQuery })
export const createKeySchema = z.strictObject({ name: nameSchema, kind: kindInput.default('api') })

const policyEdit = z.strictObject({ requireSecondFactor: z.boolean() })
export const updateSignInPolicySchema = policyEdit.extend({ base: baseSchema(policyEdit) })

const whyNot = z.string().nullable().describe('Why the caller may not do this; null when they may')

export const meSchema = z.object({
  id: z.string().nullable(),
  name: z.string(),
  email: z.string().nullable(),
  role: z.enum(ROLES),
  locale: z.enum(LOCALES),
  workspace: z.object({ id: z.string(), slug: z.string(), name: z.string() }),
  blocked: z.object({ managePeople: whyNot, createAgentKey: whyNot }),
})

export const memberSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  joinedAt: isoSchema,
  isMe: z.boolean(),
  hasSecondFactor: z.boolean().nullable().describe('Null unless an admin asks'),
  missionCount: z.int(),
  soleMissionCount: z.int().describe('Missions with no other owner, which need `handTo` when this person leaves them'),
  invitedEmails: z
    .array(z.string())
    .describe('Their open invitations, which go with the admin role. Empty unless an admin asks'),
  resetLinkCount: z.int().describe('The open reset links that they made, which go with it too. 0 unless an admin asks'),
  blocked: z.object({ changeRole: whyNot, remove: whyNot, resetPassword: whyNot, resetSecondFactor: whyNot }),
})

const departureSchema = z.object({ missionsHandedOver: z.int(), invitationsRevoked: z.int() })

export const changedMemberSchema = memberSchema.extend(departureSchema.shape)
export const removedMemberSchema = z.object({ id: z.string(), ...departureSchema.shape })
export const revokedSchema = z.object({ id: z.string() })

const linkSchema = z.string().describe('Shown only in this answer')

export const invitationSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  invitedBy: z.string(),
  createdAt: isoSchema,
  expiresAt: isoSchema,
  hasAccount: z.boolean().describe('Accepting then takes signing in to that account'),
  blocked: z.object({ resetPassword: whyNot }),
})
export const newInvitationSchema = invitationSchema.extend({
  link: linkSchema,
  emailed: z
    .boolean()
    .nullable()
    .describe('Whether the mail server accepted the email. Null when it is slow to say, and in the answer to a repeat'),
  emailProblem: z.string().nullable().describe('Why an email that should have been sent was not'),
})
export const resetLinkSchema = z.object({ link: linkSchema, expiresAt: isoSchema })

export const keySchema = z.object({
  id: z.string(),
  kind: z.enum(KEY_KINDS),
  name: z.string(),
  start: z.string().describe('Its first characters'),
  issuedBy: z.string().describe('An API key acts as this person'),
  isMine: z.boolean(),
  createdAt: isoSchema,
  lastUsedAt: isoSchema.nullable().describe('To the minute'),
})
export const newKeySchema = keySchema.extend({ key: z.string().describe('Shown only in this answer') })

export const signInPolicySchema = z.object({
  requireSecondFactor: z.boolean().describe('Shuts the dashboard to members who have none. API keys keep working'),
  membersWithoutSecondFactor: z.int(),
  sso: z
    .object({
      required: z.boolean(),
      domains: z.array(z.string()).describe('Empty when any is allowed'),
      newcomerRole: z.enum(ROLES).nullable().describe('Null when newcomers do not join this workspace'),
    })
    .nullable()
    .describe('Single sign-on, which only the operator sets. Null when there is none'),
})

export type SignInPolicy = z.output<typeof signInPolicySchema>
export type MeView = z.output<typeof meSchema>
export type MemberView = z.output<typeof memberSchema>
export type Departure = z.output<typeof departureSchema>
export type InvitationView = z.output<typeof invitationSchema>
export type NewInvitationView = z.output<typeof newInvitationSchema>
export type KeyView = z.output<typeof keySchema>
