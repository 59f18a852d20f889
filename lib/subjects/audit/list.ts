import { isPlainObject, mapValues, omit } from 'es-toolkit'
import { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { idSchema, instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { AuditEntry, Db, Prisma } from '@/lib/db/client'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import type { AuditEntryView, listAuditSchema } from './schemas'

const positionSchema = z.tuple([instantSchema, z.uuid()])

/** Newest first. Admins read it all; anyone else only the entries about a schedule that they may see. */
export async function listAudit(
  { db }: Studio,
  actor: Actor,
  { action, authorId, subjectId, from, to, cursor, limit }: z.output<typeof listAuditSchema>,
): Promise<Page<AuditEntryView>> {
  if (!(subjectId && (await seesSchedule(db, actor, subjectId)))) requireAdmin(actor)
  const [at, id] = readCursor(cursor, positionSchema) ?? []
  const rows = await db.auditEntry.findMany({
    where: {
      workspaceId: actor.workspaceId,
      action,
      authorId,
      subjectId,
      at: { gte: from, lte: to },
      // The plain bound on `at` is what lets the index start at the cursor.
      ...(at && { AND: { at: { lte: at } }, OR: [{ at: { lt: at } }, { id: { lt: id } }] }),
    },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit + 1,
  })
  return toPage(await nameFollowed(db, actor, rows.map(viewEntry)), limit, (entry) => [entry.at, entry.id])
}

async function seesSchedule(db: Db, actor: Actor, id: string): Promise<boolean> {
  return (await db.schedule.count({ where: await amongVisible(db, actor, [idSchema.parse(id)]) })) > 0
}

async function amongVisible(db: Db, actor: Actor, ids: string[]): Promise<Prisma.ScheduleWhereInput> {
  const missionIds = await visibleMissionIds(db, actor)
  return { id: { in: ids }, workspaceId: actor.workspaceId, ...(missionIds && { missionId: { in: missionIds } }) }
}

/** An entry stores the id of the schedule that another follows. Whoever may see that one reads its name instead. */
async function nameFollowed(db: Db, actor: Actor, entries: AuditEntryView[]): Promise<AuditEntryView[]> {
  const ids = entries
    .flatMap(({ details: { after } }) => (isPlainObject(after) ? Object.values(after) : [after]))
    .flatMap((id) => idSchema.safeParse(id).data ?? [])
  if (ids.length === 0) return entries
  const where = await amongVisible(db, actor, ids)
  const names = new Map(
    (await db.schedule.findMany({ where, select: { id: true, name: true } })).map(({ id, name }) => [id, name]),
  )
  const named = <Value>(id: Value): Value | string => names.get(String(id)) ?? id
  return entries.map((entry) => {
    const { after } = entry.details
    if (!after) return entry
    return {
      ...entry,
      details: { ...entry.details, after: isPlainObject(after) ? mapValues(after, named) : named(after) },
    }
  })
}

function viewEntry(entry: AuditEntry): AuditEntryView {
  return { ...omit(entry, ['workspaceId']), at: entry.at.toISOString() } as AuditEntryView
}
