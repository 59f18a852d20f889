import { groupBy, uniq } from 'es-toolkit'
import type { Role } from '@/lib/base/actor'
import { isReadOnly } from '@/lib/base/read-only'
import type { Tx } from '@/lib/db/client'
import { ALERT_KINDS, type AlertKind, CAP_KINDS, WAIT_KINDS } from '@/lib/subjects/alerts/kinds'
import { selectScheduleOwners, type TakenEvent } from './event-sql'

/** A person, or one of their webhooks. */
export interface Recipient {
  workspaceId: string
  userId: string
  webhookId: string | null
}

/** Only admins can apply a configuration file or sign in to a tool server, and an escalation is meant for them. */
const ONLY_FOR_ADMINS: AlertKind[] = [
  'file_not_applied',
  'declared_removed',
  'guard_loosened',
  'authorization_lost',
  'request_escalated',
]
/** Only admins can raise a budget or edit any calendar, and some runs can be approved by nobody else. */
const FOR_ADMINS: AlertKind[] = [
  ...ONLY_FOR_ADMINS,
  ...CAP_KINDS,
  'calendar_ending',
  'budget_near',
  'budget_spent',
  'approval_waiting',
]

/** Leaves out the alerts that ask for something which this role cannot do. */
export function kindsFor(role: Role): AlertKind[] {
  return ALERT_KINDS.filter(
    (kind) => role === 'admin' || !(ONLY_FOR_ADMINS.includes(kind) || (isReadOnly(role) && WAIT_KINDS.includes(kind))),
  )
}

export function recipientKey({ workspaceId, userId, webhookId }: Recipient): string {
  return webhookId ?? `${workspaceId} ${userId}`
}

/** Reads what is needed to say, for each of these events, who hears of it. */
export async function loadAudience(tx: Tx, events: TakenEvent[]): Promise<(event: TakenEvent) => Recipient[]> {
  const workspaceId = { in: uniq(events.map((event) => event.workspaceId)) }
  const missionIds = uniq(events.flatMap(({ missionId }) => missionId ?? []))
  const withoutMission = uniq(events.filter(({ missionId }) => !missionId).map((event) => event.workspaceId))

  const missionOwners = await tx.missionOwner.findMany({ where: { missionId: { in: missionIds } } })
  const byMission = groupBy(missionOwners, ({ missionId }) => missionId)
  const scheduleOwners = await selectScheduleOwners(tx, withoutMission)
  const members = groupBy(await tx.member.findMany({ where: { workspaceId } }), (row) => row.workspaceId)
  const webhooks = groupBy(await tx.alertWebhook.findMany({ where: { workspaceId } }), (row) => row.workspaceId)

  function ownersOf({
    workspaceId,
    missionId,
    agentId,
    webhookId,
    calendarId,
    calendarCreatorId,
  }: TakenEvent): string[] {
    if (calendarId) return calendarCreatorId ? [calendarCreatorId] : []
    if (webhookId)
      return (webhooks[workspaceId] ?? []).flatMap(({ id, creatorId }) => (id === webhookId ? creatorId : []))
    const owners = missionId
      ? (byMission[missionId] ?? [])
      : scheduleOwners.filter((owner) => (agentId ? owner.agentId === agentId : owner.workspaceId === workspaceId))
    return owners.map(({ userId }) => userId)
  }

  return (event) => {
    const { workspaceId, kind, requesterId, holdsCall } = event
    const owners = new Set(ownersOf(event))
    const everyone = members[workspaceId] ?? []
    const adminIds = everyone.filter(({ role }) => role === 'admin').map(({ userId }) => userId)
    // Only an admin may approve a run that they asked for themselves, or one of its tool calls.
    const needsApprover = kind === 'approval_waiting' || (kind === 'job_awaiting' && holdsCall)
    if (needsApprover && requesterId && !adminIds.includes(requesterId)) owners.delete(requesterId)
    const concerned = everyone
      .filter(({ userId, role }) =>
        owners.has(userId) ? kindsFor(role).includes(kind) : role === 'admin' && FOR_ADMINS.includes(kind),
      )
      .map(({ userId }) => userId)
    // A request that no owner can answer would otherwise expire unseen.
    const people = kind === 'job_awaiting' && concerned.length === 0 ? adminIds : concerned
    const listening = (webhooks[workspaceId] ?? []).filter(
      ({ creatorId, scope, mutedKinds, disabledReason }) =>
        !disabledReason &&
        scope !== 'none' &&
        !mutedKinds.includes(kind) &&
        (people.includes(creatorId) || (scope === 'workspace' && adminIds.includes(creatorId))),
    )
    return [
      ...people.map((userId) => ({ workspaceId, userId, webhookId: null })),
      ...listening.map(({ id, creatorId }) => ({ workspaceId, userId: creatorId, webhookId: id })),
    ]
  }
}
