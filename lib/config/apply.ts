import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Studio } from '@/lib/core/studio'
import { MINUTE } from '@/lib/core/time'
import type { Tx } from '@/lib/db/client'
import { lockWorkspaceAgents } from '@/lib/db/sql/agents'
import { lockMembers } from '@/lib/db/sql/people'
import { reserveAgents } from '@/lib/db/sql/registrations'
import { changesOf, removalsOf } from './difference'
import { planChanges } from './plan'
import { BadConfig, fault, viewProblems } from './problems'
import { type Config, readConfig } from './read'
import type { ApplyResult, applyConfigSchema } from './schemas'
import { storePlan } from './store'
import { loadStored } from './stored'

/** The largest file, on a busy machine, needs more than the usual minute. */
const PATIENT = { timeout: 4 * MINUTE }

type Request = z.output<typeof applyConfigSchema>
type Consent = Omit<Request, 'yaml'>

export async function applyConfig(studio: Studio, actor: Actor, { yaml, ...consent }: Request): Promise<ApplyResult> {
  requireAdmin(actor)
  return reconcile(studio, actor, readConfig(yaml, { now: studio.clock.now() }, actor.locale), consent)
}

/** Makes the actor's workspace match the file, wholly or not at all. The actor must be an admin. */
export async function reconcile(studio: Studio, actor: Actor, config: Config, consent: Consent): Promise<ApplyResult> {
  const { workspaceId, workspaceSlug: workspace, locale } = actor
  if (config.workspace && config.workspace !== workspace) {
    const values = { name: config.workspace, own: workspace }
    throw new BadConfig([config.locate(fault(['workspace'], 'config.stored.otherWorkspace', values))], locale)
  }
  const slugs = config.agents.map(({ slug }) => slug)
  const result = await studio.db.$transaction(async (tx) => {
    if (!consent.dryRun) await lock(tx, workspaceId, slugs, studio.clock.now())
    const stored = await loadStored(tx, workspaceId, slugs)
    const now = studio.clock.now()
    const plan = planChanges(config.agents, stored, { secrets: studio.secrets, now, onHost: actor.via === 'host' })
    if (plan.faults.length > 0) throw new BadConfig(plan.faults.map(config.locate), locale)

    const changes = changesOf(plan, now, locale)
    const removals = removalsOf(plan)
    const applied = !consent.dryRun && changes.length > 0
    if (applied) {
      requireConsent(removals, consent)
      await storePlan(studio, tx, actor, plan, now)
    }
    return { workspace, applied, changes, removals, warnings: viewProblems(plan.warnings.map(config.locate), locale) }
  }, PATIENT)
  if (result.applied) studio.nudge()
  return result
}

/** The members' lock covers the owners of new missions, and makes nodes that start together apply one after another. */
async function lock(tx: Tx, workspaceId: string, slugs: string[], now: Date): Promise<void> {
  await lockMembers(tx, workspaceId)
  await reserveAgents(tx, workspaceId, slugs, now)
  await lockWorkspaceAgents(tx, workspaceId)
}

function requireConsent(removals: string[], { allowRemovals }: Consent): void {
  if (allowRemovals === true) return
  const allowed = new Set(allowRemovals || [])
  const [first, ...others] = removals.filter((removal) => !allowed.has(removal))
  if (first === undefined) return
  throw new StudioError('conflict', 'config.unconfirmed', {
    values: { first, others: others.length },
    extra: { removals },
  })
}
