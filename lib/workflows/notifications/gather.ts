import { groupBy, keyBy, omit, uniq } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Studio } from '@/lib/context/studio'
import type { Alert, Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import { type AlertKind, CAP_KINDS, WAIT_KINDS } from '@/lib/subjects/alerts/kinds'
import { loadAudience, recipientKey } from './audience'
import { closingTime } from './closing'
import { deleteAlertsAbout, type TakenEvent, takeAlertEvents, tryLockGathering } from './event-sql'
import { saveEntries, saveGatheringMessages } from './message-sql'
import { enqueueMessages } from './queue'
import { quotable } from './quote'
import { PAST_KINDS, stillTrue } from './truth'

/** Small enough that a start never waits long for the embedded database, which serves one transaction at a time. */
export const GATHER_BATCH = 250

/** For any other kind, a run's own words could be part of its result, which no alert carries. */
const WITH_CAUSE: AlertKind[] = ['first_failure', 'paused_by_studio', 'start_stalled', 'run_unfinished', 'still_broken']

/** Moves one batch of events into their recipients' messages. True if more work is waiting. */
export function gatherBatch(studio: Studio): Promise<boolean> {
  return studio.db.$transaction(async (tx) => {
    if (!(await tryLockGathering(tx))) return false
    const now = studio.clock.now()
    const taken = await takeAlertEvents(tx, stillTrue(studio), GATHER_BATCH)
    const latest = keyBy(
      taken.filter(({ outdated }) => !outdated),
      (event) => `${event.kind} ${subjectOf(event)}`,
    )
    await addToMessages(tx, Object.values(latest), now)
    // No message is sent while events are waiting, or one cause could be split over two messages.
    return taken.length === GATHER_BATCH || (await closeMessages(studio, tx, now)) === GATHER_BATCH
  })
}

/** What a group counts: an alert that comes again about the same subject counts once. */
function subjectOf(event: TakenEvent): string {
  const { kind, runId, scheduleId, agentId, webhookId, toolServerId, calendarId, workspaceId, reason } = event
  if (CAP_KINDS.includes(kind)) return event.missionId ?? workspaceId
  const isOfSetting = kind === 'guard_loosened' || (kind === 'declared_removed' && reason)
  if (isOfSetting) return `${agentId} ${reason}`
  return (
    (WAIT_KINDS.includes(kind) ? runId : scheduleId) ??
    agentId ??
    webhookId ??
    toolServerId ??
    calendarId ??
    workspaceId
  )
}

function toAlert(event: TakenEvent): Alert {
  const message = event.message && WITH_CAUSE.includes(event.kind) ? quotable(event.message) : null
  const alert = {
    ...omit(event, ['outdated', 'requesterId', 'calendarCreatorId', 'waitsFor', 'holdsCall']),
    subject: subjectOf(event),
  }
  const { waitsFor } = event
  if (!waitsFor || !WAIT_KINDS.includes(event.kind)) return { ...alert, message }
  // Only a tool's name is given, since a question or a form may quote the run's work.
  return { ...alert, reason: waitsFor.kind, message: waitsFor.kind === 'tool' ? quotable(waitsFor.title ?? '') : null }
}

async function addToMessages(tx: Tx, events: TakenEvent[], now: Date): Promise<void> {
  if (events.length === 0) return
  const alerts = events.map(toAlert)
  await deleteAlertsAbout(
    tx,
    alerts.filter(({ kind }) => !PAST_KINDS.includes(kind as AlertKind)),
  )
  await insertRows(tx, 'alerts', alerts)

  const recipientsOf = await loadAudience(tx, events)
  const news = events.flatMap((event) => recipientsOf(event).map((recipient) => ({ recipient, event })))
  const userIds = uniq(news.map(({ recipient }) => recipient.userId))
  const gathering = await tx.alertMessage.findMany({ where: { state: 'gathering', userId: { in: userIds } } })
  const byRecipient = keyBy(gathering, recipientKey)
  const messages = Object.entries(groupBy(news, ({ recipient }) => recipientKey(recipient))).map(([key, own]) => {
    const open = byRecipient[key]
    const kinds = own.map(({ event }) => event.kind)
    return {
      ...(own[0] as (typeof news)[number]).recipient,
      id: open?.id ?? newId(),
      createdAt: open?.createdAt ?? now,
      closesAt: closingTime(open, kinds, now),
      alertIds: own.map(({ event }) => event.id),
    }
  })
  await saveGatheringMessages(
    tx,
    messages.map((message) => omit(message, ['alertIds'])),
    now,
  )
  await saveEntries(tx, messages)
}

async function closeMessages(studio: Studio, tx: Tx, now: Date): Promise<number> {
  const closed = await tx.alertMessage.updateManyAndReturn({
    where: { state: 'gathering', closesAt: { lte: now } },
    data: { state: 'pending' },
    select: { id: true, webhookId: true },
    limit: GATHER_BATCH,
  })
  await enqueueMessages(studio, tx, 'alert', closed)
  return closed.length
}
