import { z } from 'zod'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import { type Page, readCursor, toPage } from '@/lib/core/paging'
import type { Studio } from '@/lib/core/studio'
import type { Prisma } from '@/lib/db/client'
import type { Group } from './digest'
import type { AlertView, listAlertsSchema, markAlertsSchema } from './schemas'
import { describeGroups, messageTitle } from './wording'

/** Alerts go to people, and the operator on the host's command line is none. */
export function personOf({ workspaceId, userId }: Actor): { workspaceId: string; userId: string } {
  if (!userId) throw new StudioError('forbidden', 'alerts.errors.peopleOnly')
  return { workspaceId, userId }
}

function inboxOf(actor: Actor): Prisma.AlertMessageWhereInput {
  return { ...personOf(actor), webhookId: null, test: false }
}

export async function listAlerts(
  { db }: Studio,
  actor: Actor,
  { unread, limit, cursor }: z.output<typeof listAlertsSchema>,
): Promise<Page<AlertView>> {
  const rows = await db.alertMessage.findMany({
    where: {
      ...inboxOf(actor),
      id: { lt: readCursor(cursor, z.uuid()) },
      ...(unread !== undefined && { readAt: unread ? null : { not: null } }),
    },
    omit: { counted: true },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ id }) => id)
  return {
    nextCursor,
    items: items.map(({ id, updatedAt, readAt, groups }) => ({
      id,
      at: updatedAt.toISOString(),
      unread: !readAt,
      title: messageTitle(actor.locale, groups as Group[]),
      groups: describeGroups(actor.locale, `/w/${actor.workspaceSlug}`, groups as Group[]),
    })),
  }
}

export async function countUnreadAlerts({ db }: Studio, actor: Actor): Promise<{ unread: number }> {
  return { unread: await db.alertMessage.count({ where: { ...inboxOf(actor), readAt: null } }) }
}

export async function markAlerts(
  studio: Studio,
  actor: Actor,
  { ids, read }: z.output<typeof markAlertsSchema>,
): Promise<{ unread: number }> {
  await studio.db.alertMessage.updateMany({
    where: { ...inboxOf(actor), id: { in: ids }, readAt: read ? null : { not: null } },
    data: { readAt: read ? studio.clock.now() : null },
  })
  return countUnreadAlerts(studio, actor)
}
