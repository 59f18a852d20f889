import { z } from 'zod'
import { byIdSchema, pageOf } from '@/lib/base/schemas'
import {
  createInvitation,
  listInvitations,
  revokeInvitation,
  showNewInvitation,
} from '@/lib/subjects/people/invitations'
import { createKey, listKeys, revokeKey, showNewKey } from '@/lib/subjects/people/keys'
import { changeRole, getMe, getMember, listMembers, removeMember } from '@/lib/subjects/people/members'
import { createInvitationResetLink, createResetLink, showResetLink } from '@/lib/subjects/people/resets'
import * as schemas from '@/lib/subjects/people/schemas'
import { getSignInPolicy, resetSecondFactor, updateSignInPolicy } from '@/lib/subjects/people/sign-in-policy'
import { creation, operation } from '../operation'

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
  getMember: operation({
    http: 'GET /api/members/{id}',
    summary: 'Read a member, with what a new role or a removal would take from them',
    input: schemas.byReferenceSchema,
    output: schemas.memberSchema,
    run: getMember,
  }),
  changeRole: operation({
    http: 'PATCH /api/members/{id}',
    summary: 'Change a member’s role',
    input: schemas.changeRoleSchema,
    output: schemas.changedMemberSchema,
    run: changeRole,
  }),
  removeMember: operation({
    http: 'DELETE /api/members/{id}',
    summary: 'Remove a member, hand over their missions and revoke their API keys and invitations',
    input: schemas.removeMemberSchema,
    output: schemas.removedMemberSchema,
    run: removeMember,
  }),
  createResetLink: creation({
    http: 'POST /api/members/{id}/reset-link',
    summary: 'Make a one-time link with which a member sets a new password',
    input: schemas.byReferenceSchema,
    output: schemas.resetLinkSchema,
    status: 201,
    create: createResetLink,
    replay: showResetLink,
  }),
  resetSecondFactor: operation({
    http: 'DELETE /api/members/{id}/second-factor',
    summary: 'Remove a member’s lost second factor, and sign them out everywhere',
    input: schemas.byReferenceSchema,
    output: schemas.revokedSchema,
    run: resetSecondFactor,
  }),
  getSignInPolicy: operation({
    http: 'GET /api/sign-in-policy',
    summary: 'Read what signing in to the workspace takes',
    input: z.strictObject({}),
    output: schemas.signInPolicySchema,
    run: getSignInPolicy,
  }),
  updateSignInPolicy: operation({
    http: 'PATCH /api/sign-in-policy',
    summary: 'Require a second factor of every member, or stop requiring it',
    input: schemas.updateSignInPolicySchema,
    output: schemas.signInPolicySchema,
    run: updateSignInPolicy,
  }),
  listInvitations: operation({
    http: 'GET /api/invitations',
    summary: 'List the open invitations',
    input: schemas.listInvitationsSchema,
    output: pageOf(schemas.invitationSchema),
    run: listInvitations,
  }),
  createInvitation: creation({
    http: 'POST /api/invitations',
    summary: 'Make a one-time link that invites someone, and email it to them',
    input: schemas.createInvitationSchema,
    output: schemas.newInvitationSchema,
    status: 201,
    create: createInvitation,
    replay: showNewInvitation,
  }),
  createInvitationResetLink: creation({
    http: 'POST /api/invitations/{id}/reset-link',
    summary: 'Make a one-time link with which an invited former member sets a new password and joins',
    input: byIdSchema,
    output: schemas.resetLinkSchema,
    status: 201,
    create: createInvitationResetLink,
    replay: showResetLink,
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
  createKey: creation({
    http: 'POST /api/keys',
    summary: 'Make an API key or an agent key',
    input: schemas.createKeySchema,
    output: schemas.newKeySchema,
    status: 201,
    create: createKey,
    replay: showNewKey,
  }),
  revokeKey: operation({
    http: 'DELETE /api/keys/{id}',
    summary: 'Revoke a key',
    input: schemas.byReferenceSchema,
    output: schemas.revokedSchema,
    run: revokeKey,
  }),
}
