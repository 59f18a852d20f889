import type { Actor } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent, Tx } from '@/lib/db/client'
import { findSecretProblem, findSecrets } from '@/lib/forms/secret-names'
import { ownsMission, whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'

/**
 * Refuses an input whose secrets could not be filled in, or are not the actor's to use. An agent may let any member
 * start it in any mission, so the right to start does not settle this.
 */
export async function requireUsableSecrets(
  tx: Tx,
  actor: Actor,
  { kind }: Pick<Agent, 'kind'>,
  missionId: string | null,
  input: JsonObject,
): Promise<void> {
  const [first] = findSecrets(input)
  if (!first) return
  if (missionId && whyNotAsOwnerOrAdmin(actor, await ownsMission(tx, actor, missionId))) {
    throw new StudioError('forbidden', 'secrets.errors.ownersOnly', { field: ['input', ...first.path].join('.') })
  }
  const known = missionId
    ? await tx.missionSecret.findMany({ where: { missionId, retiredAt: null }, select: { name: true } })
    : []
  const names = known.map(({ name }) => name)
  const problem = findSecretProblem(input, kind, names)
  if (problem) throw invalid(['input', ...problem.path].join('.'), problem.key, problem.values)
}
