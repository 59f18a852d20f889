import { unionBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Studio } from '@/lib/context/studio'
import type { Mission, Tx } from '@/lib/db/client'
import { findSecretProblem, findSecrets } from '@/lib/forms/secret-names'
import { missionFinderOf, nameKey, selectNamedMissions } from '@/lib/subjects/missions/names'
import { storeSecret } from '@/lib/subjects/secrets/secrets'
import { type Connection, missionOfSecret, nameOfSecret, secretAddress } from './connections'
import type { DeclaredSchedule } from './declared'
import { STORED } from './file-schema'
import type { ConnectionPlan, StoredConnection } from './plan-connections'
import { type Fault, fault } from './problems'

// A file treats a mission's secret as a connection with one hidden field, so its references work as a provider's key does.

export async function loadSecrets(tx: Tx, secrets: SecretBox, workspaceId: string): Promise<StoredConnection[]> {
  const rows = await tx.missionSecret.findMany({
    where: { mission: { workspaceId }, retiredAt: null },
    select: { id: true, name: true, sealedValue: true, mission: { select: { id: true, name: true } } },
    orderBy: [{ missionId: 'asc' }, { name: 'asc' }],
  })
  if (rows.length === 0) return []
  const findMission = missionFinderOf(await selectNamedMissions(tx, workspaceId))
  // Of two missions with one name, a file can only mean the first.
  return rows
    .filter(({ mission }) => findMission(mission.name)?.id === mission.id)
    .map(({ id, name, sealedValue, mission }) => ({
      kind: 'secret',
      id,
      name: secretAddress(mission.name, name),
      values: { value: secrets.open(sealedValue) },
    }))
}

/** The missions must exist, and the members must be locked. */
export async function storeSecrets(studio: Studio, tx: Tx, actor: Actor, plans: ConnectionPlan[]): Promise<void> {
  const ofSecrets = plans.filter(isSecret)
  if (ofSecrets.length === 0) return
  const findMission = missionFinderOf(await selectNamedMissions(tx, actor.workspaceId))
  for (const plan of ofSecrets) {
    const secret = { name: nameOfSecret(plan), value: plan.values.value as string }
    await storeSecret(studio, tx, actor, findMission(missionOfSecret(plan)) as Mission, secret)
  }
}

export function isSecret({ kind }: Pick<Connection, 'kind'>): boolean {
  return kind === 'secret'
}

/** `known` holds the secrets that are stored, and those that the file adds. */
export function secretFaults(
  { input, inputPath }: DeclaredSchedule,
  agentKind: string,
  mission: string,
  known: Connection[],
): Fault[] {
  if (findSecrets(input).length === 0) return []
  const ofMission = known.filter((each) => isSecret(each) && nameKey(missionOfSecret(each)) === nameKey(mission))
  const problem = findSecretProblem(input, agentKind, ofMission.map(nameOfSecret))
  return problem ? [fault([...inputPath, ...problem.path], problem.key, problem.values)] : []
}

/** The `missions` of an export, with the name of each secret and no value. */
export function withSecretEntries(missions: { name: string }[] = [], stored: Connection[]): JsonObject[] | undefined {
  const secrets = new Map<string, JsonObject>()
  for (const secret of stored.filter(isSecret)) {
    const mission = missionOfSecret(secret)
    secrets.set(mission, { ...secrets.get(mission), [nameOfSecret(secret)]: STORED })
  }
  const named = [...secrets.keys()].map((name) => ({ name }))
  const entries = unionBy(missions, named, ({ name }) => name).map((each) => ({
    ...each,
    secrets: secrets.get(each.name),
  }))
  return entries.length > 0 ? entries : undefined
}
