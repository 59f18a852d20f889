import { isPlainObject, uniq } from 'es-toolkit'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Db } from '@/lib/db/client'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import type { AuditEntryView } from '@/lib/subjects/audit/schemas'
import type { ID_FIELDS } from './vocabulary'

type IdField = (typeof ID_FIELDS)[number]

/** The texts under this field, at any depth of the value. */
function textsUnder(field: IdField, value: unknown, inside = false): string[] {
  if (typeof value === 'string') return inside ? [value] : []
  if (!isPlainObject(value) && !Array.isArray(value)) return []
  return Object.entries(value).flatMap(([key, member]) => textsUnder(field, member, inside || key === field))
}

/** The names of the things whose ids these entries hold, as far as the actor may know them. */
export async function loadNames(db: Db, actor: Actor, entries: AuditEntryView[]): Promise<Map<string, string>> {
  const { workspaceId } = actor
  const details = entries.map((entry) => entry.details)
  const textsOf = (field: IdField): string[] => uniq(textsUnder(field, details))
  const isId = (text: string): boolean => z.guid().safeParse(text).success
  // The list has already put the name of a followed schedule in place of its id, if the actor may see it.
  const names = new Map(textsOf('after').flatMap((text) => (isId(text) ? [] : [[text, text] as const])))

  type Query = { where: { workspaceId: string; id: { in: string[] } }; select: { id: true; name: true } }
  async function add(
    ids: string[],
    find: (query: Query) => Promise<{ id: string; name: string | null }[]>,
  ): Promise<void> {
    if (ids.length === 0) return
    const found = await find({ where: { workspaceId, id: { in: ids } }, select: { id: true, name: true } })
    for (const { id, name } of found) if (name) names.set(id, name)
  }

  const missionIds = textsOf('missionId').filter(isId)
  const visible = missionIds.length > 0 ? await visibleMissionIds(db, actor) : null
  const [calendarIds, webhookIds] = [textsOf('calendarIds').filter(isId), textsOf('webhookIds').filter(isId)]
  const keyIds = textsOf('keyId')
  await Promise.all([
    add(
      missionIds.filter((id) => visible?.includes(id) ?? true),
      (query) => db.mission.findMany(query),
    ),
    add(calendarIds, (query) => db.calendar.findMany(query)),
    add(webhookIds, (query) => db.alertWebhook.findMany(query)),
    add(keyIds, (query) => db.apikey.findMany(query)),
  ])

  // What has been deleted keeps its last name in the log.
  const goneIds = [...calendarIds, ...webhookIds, ...keyIds].filter((id) => !names.has(id))
  await add(
    goneIds,
    () => db.$queryRaw`
    SELECT gone.id, (
      SELECT "subjectName" FROM audit_entries WHERE "subjectId" = gone.id AND "workspaceId" = ${workspaceId}::uuid
      ORDER BY at DESC, id DESC LIMIT 1
    ) AS name
    FROM unnest(${goneIds}::text[]) AS gone (id)`,
  )
  return names
}
