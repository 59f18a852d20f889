import { z } from 'zod'
import { byIdSchema, pageOf } from '@/lib/core/schemas'
import { createInvitation, listInvitations, revokeInvitation } from '@/lib/people/invitations'
import { createKey, listKeys, revokeKey } from '@/lib/people/keys'
import { changeRole, getMe, listMembers, removeMember } from '@/lib/people/members'
import { createResetLink } from '@/lib/people/passwords'
import * as schemas from '@/lib/people/schemas'
import { operation } from '../operation'

export const peopleOperations = {
  getMe: operation({
    http: 'GET /api/me',
    summary: 'Say who the caller is, and in which workspace',
    input: z.strictObject({}),
    output: schemas.meSchema,
    run: getMe,
  }),
  listMembers: operation({
    http: 'GET /api/members',
    summary: 'List the members',
    input: schemas.listMembersSchema,
    output: pageOf(schemas.memberSchema),
    run: listMembers,
  }),
  changeRole: operation({
    http: 'PATCH /api/members/{id}',
    summary: 'Change a member’s role',
    input: schemas.changeRoleSchema,
    output: schemas.memberSchema,
    run: changeRole,
  }),
  removeMember: operation({
    http: 'DELETE /api/members/{id}',
    summary: 'Remove a member, hand over their missions and revoke their API keys',
    input: schemas.removeMemberSchema,
    output: schemas.removedMemberSchema,
    run: removeMember,
  }),
  createResetLink: operation({
    http: 'POST /api/members/{id}/reset-link',
    summary: 'Make a one-time link with which a member sets a new password',
    input: schemas.byReferenceSchema,
    output: schemas.resetLinkSchema,
    status: 201,
    run: createResetLink,
  }),
  listInvitations: operation({
    http: 'GET /api/invitations',
    summary: 'List the open invitations',
    input: schemas.listInvitationsSchema,
    output: pageOf(schemas.invitationSchema),
    run: listInvitations,
  }),
  createInvitation: operation({
    http: 'POST /api/invitations',
    summary: 'Make a one-time link that invites someone',
    input: schemas.createInvitationSchema,
    output: schemas.newInvitationSchema,
    status: 201,
    run: createInvitation,
  }),
  revokeInvitation: operation({
    http: 'DELETE /api/invitations/{id}',
    summary: 'Revoke an invitation',
    input: byIdSchema,
    output: schemas.revokedSchema,
    run: revokeInvitation,
  }),
  listKeys: operation({
    http: 'GET /api/keys',
    summary: 'List the caller’s keys, or every key for an admin',
    input: schemas.listKeysSchema,
    output: pageOf(schemas.keySchema),
    run: listKeys,
  }),
  createKey: operation({
    http: 'POST /api/keys',
    summary: 'Make an API key or an agent key',
    input: schemas.createKeySchema,
    output: schemas.newKeySchema,
    status: 201,
    run: createKey,
  }),
  revokeKey: operation({
    http: 'DELETE /api/keys/{id}',
    summary: 'Revoke a key',
    input: schemas.byReferenceSchema,
    output: schemas.revokedSchema,
    run: revokeKey,
  }),
}
