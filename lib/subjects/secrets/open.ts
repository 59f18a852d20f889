import { identity, retry, uniqBy } from 'es-toolkit'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import { isOutage } from '@/lib/db/outage'
import { type Redaction, redactionOf } from './redact'

/** Of the values that a mission has and had, this many are read: those in use, and then the latest. */
const MAX_OPENED = 250
const OUTAGE_PATIENCE_SECONDS = 60

/** A mission's secrets in the clear. They are held for one call to an agent, or one report from it. */
export interface OpenedSecrets extends Redaction {
  /** By name. */
  inUse: Record<string, string>
  /** The same, with the last value of each deleted one. */
  latest: Record<string, string>
}

export const NO_SECRETS: OpenedSecrets = { inUse: {}, latest: {}, said: identity, held: identity, restore: identity }

/** The readings under way. A burst of runs in one mission shares one, and nothing is kept once it has ended. */
const readings = new WeakMap<Db, Map<string, Promise<OpenedSecrets>>>()

export function openSecrets(studio: Pick<Studio, 'db' | 'secrets'>, missionId: string): Promise<OpenedSecrets> {
  const ours = readings.get(studio.db) ?? new Map<string, Promise<OpenedSecrets>>()
  readings.set(studio.db, ours)
  const reading = ours.get(missionId) ?? read(studio, missionId).finally(() => ours.delete(missionId))
  ours.set(missionId, reading)
  return reading
}

/** For words that an agent has said already, and may not say again. It waits out a short outage of the database. */
export function openSecretsPatiently(
  studio: Pick<Studio, 'db' | 'secrets'>,
  missionId: string,
): Promise<OpenedSecrets> {
  const patience = { shouldRetry: isOutage, delay: SECOND, retries: OUTAGE_PATIENCE_SECONDS }
  return retry(() => openSecrets(studio, missionId), patience)
}

async function read({ db, secrets }: Pick<Studio, 'db' | 'secrets'>, missionId: string): Promise<OpenedSecrets> {
  const rows = await db.$queryRaw<{ id: string; name: string; sealedValue: string; retired: boolean }[]>`
    SELECT id, name, "sealedValue", "retiredAt" IS NOT NULL AS retired FROM mission_secrets
    WHERE "missionId" = ${missionId}::uuid ORDER BY "retiredAt" DESC NULLS FIRST LIMIT ${MAX_OPENED}`
  if (rows.length === 0) return NO_SECRETS
  const values = rows.map(({ sealedValue, ...row }) => ({ ...row, value: secrets.open(sealedValue) }))
  const byName = (some: typeof values): Record<string, string> =>
    Object.fromEntries(some.map(({ name, value }) => [name, value]))
  return {
    ...redactionOf(values),
    inUse: byName(values.filter(({ retired }) => !retired)),
    latest: byName(uniqBy(values, ({ name }) => name)),
  }
}
