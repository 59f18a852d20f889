import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { enforce, inWords } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { Mission, Tx } from '@/lib/db/client'
import { secretText } from '@/lib/forms/secret-names'
import { lockMembers } from '@/lib/subjects/access/locks'
import { findMission, ownsMission, whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'
import { audit } from '@/lib/subjects/audit/record'
import { MAX_SECRETS, type SecretList, type secretAddressSchema, type setSecretSchema } from './schemas'

export async function listSecrets({ db }: Studio, actor: Actor, { id }: { id: string }): Promise<SecretList> {
  await findMission(db, actor, id)
  const rows = await db.missionSecret.findMany({
    where: { missionId: id, retiredAt: null },
    select: { name: true, setAt: true, setBy: true },
    orderBy: { name: 'asc' },
  })
  return {
    items: rows.map((row) => ({ ...row, placeholder: secretText(row.name), setAt: row.setAt.toISOString() })),
    blocked: { edit: inWords(whyNotAsOwnerOrAdmin(actor, await ownsMission(db, actor, id)), actor.locale) },
  }
}

export async function setSecret(
  studio: Studio,
  actor: Actor,
  { id, ...secret }: z.output<typeof setSecretSchema>,
): Promise<SecretList> {
  await studio.db.$transaction(async (tx) => storeSecret(studio, tx, actor, await lockToChange(tx, actor, id), secret))
  return listSecrets(studio, actor, { id })
}

/** The members must be locked. Storing the same value again changes nothing, so a request may be repeated. */
export async function storeSecret(
  { secrets, clock }: Studio,
  tx: Tx,
  actor: Actor,
  mission: Pick<Mission, 'id' | 'name'>,
  { name, value }: { name: string; value: string },
): Promise<void> {
  const now = clock.now()
  const inUse = { missionId: mission.id, retiredAt: null }
  const before = await tx.missionSecret.findFirst({ where: { ...inUse, name } })
  if (before && secrets.open(before.sealedValue) === value) return
  if (before) await tx.missionSecret.update({ where: { id: before.id }, data: { retiredAt: now } })
  else if ((await tx.missionSecret.count({ where: inUse })) >= MAX_SECRETS) {
    throw new StudioError('conflict', 'secrets.errors.tooMany', { values: { limit: MAX_SECRETS } })
  }
  await tx.missionSecret.create({
    data: { ...inUse, name, sealedValue: secrets.seal(value), setAt: now, setBy: actor.name },
  })
  await auditSecret(tx, actor, now, mission, before ? 'replaced' : 'added', name)
}

/** A secret that schedules still use may be deleted too, since that is how an owner stops it from being sent. */
export async function deleteSecret(
  studio: Studio,
  actor: Actor,
  { id, name }: z.output<typeof secretAddressSchema>,
): Promise<SecretList> {
  await studio.db.$transaction(async (tx) => {
    const mission = await lockToChange(tx, actor, id)
    const now = studio.clock.now()
    const where = { missionId: id, name, retiredAt: null }
    const { count } = await tx.missionSecret.updateMany({ where, data: { retiredAt: now } })
    if (count === 0) throw new StudioError('not_found', 'secrets.errors.unknown', { values: { name } })
    await auditSecret(tx, actor, now, mission, 'deleted', name)
  })
  return listSecrets(studio, actor, { id })
}

async function lockToChange(tx: Tx, actor: Actor, id: string): Promise<Mission> {
  await lockMembers(tx, actor.workspaceId)
  const mission = await findMission(tx, actor, id)
  enforce(whyNotAsOwnerOrAdmin(actor, await ownsMission(tx, actor, id)))
  return mission
}

function auditSecret(
  tx: Tx,
  actor: Actor,
  now: Date,
  { id: subjectId, name: subjectName }: Pick<Mission, 'id' | 'name'>,
  verb: 'added' | 'replaced' | 'deleted',
  name: string,
): Promise<void> {
  const { workspaceId } = actor
  const change = { workspaceId, subjectId, subjectName, details: { name } }
  return audit(tx, actor, now, [{ ...change, action: `mission.secret_${verb}` }])
}
