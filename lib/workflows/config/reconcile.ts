import { uniqBy } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { missionFinderOf, nameKey } from '@/lib/subjects/missions/names'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { withdrawAtControllers } from '@/lib/workflows/registration/controllers'
import { reserveAgents } from '@/lib/workflows/registration/sql'
import { agentsFollowing, planCalendars, storeCalendars } from './calendars'
import { planCaps } from './caps'
import { controllerFaults } from './controller-faults'
import type { DeclaredAgent } from './declared'
import { changesOf, removalsOf } from './difference'
import { type Occasion, type Plan, planChanges } from './plan'
import type { WantedConnection } from './plan-connections'
import { planCurrency } from './plan-currency'
import { BadConfig, type Fault, fault, viewProblems } from './problems'
import type { Config } from './read'
import type { ApplyResult, applyConfigSchema } from './schemas'
import { storePlan } from './store'
import { concernedAgents, loadStored, type Stored, selectVersion } from './stored'
import { loadConnections } from './stored-connections'

/** The largest file, on a busy machine, needs more than the usual minute. */
const PATIENT = { timeout: 4 * MINUTE }

/** About twice what storing one agent or schedule takes on the embedded database. */
const MS_PER_CHANGE = 1

type Consent = Omit<z.output<typeof applyConfigSchema>, 'yaml'>

/** What one way of applying a file decides, once the stored data is read. */
interface Intent extends Pick<Occasion, 'mayDeclareServer'>, Pick<Config, 'currency' | 'caps'> {
  /** All that should be declared. */
  entries: DeclaredAgent[]
  connections: WantedConnection[]
  /** Stores anything else that must be committed with the changes. */
  storeAlso?(tx: Tx): Promise<void>
}

/** It only reads, and may be called twice. */
type Decide = (tx: Tx, stored: Stored) => Promise<Intent>

interface Job {
  studio: Studio
  actor: Actor
  config: Config
  consent: Consent
  decide: Decide
}

interface Draft {
  intent: Intent
  plan: Plan
}

/** Carries faults out of the transaction, since placing them parses the file again. */
class UnplacedFaults extends Error {
  constructor(readonly faults: Fault[]) {
    super('The file does not fit the stored data')
  }
}

/** Undoes a transaction that finds the declared data changed since its draft was made. */
class StaleDraft extends Error {}

/** Applies a file wholly or not at all. The actor must be an admin. */
export async function reconcile(
  studio: Studio,
  actor: Actor,
  config: Config,
  consent: Consent,
  decide: Decide,
): Promise<ApplyResult> {
  const { workspaceSlug: workspace, locale } = actor
  if (config.workspace && config.workspace !== workspace) {
    const values = { name: config.workspace, own: workspace }
    throw new BadConfig([config.locate(fault(['workspace'], 'config.stored.otherWorkspace', values))], locale)
  }
  // A registration must never stop a start, so there such an agent is stored and then withdrawn.
  const refused = actor.via === 'host' ? [] : await controllerFaults(studio.db, actor.workspaceId, config.agents)
  if (refused.length > 0) throw new BadConfig(refused.map(config.locate), locale)
  const plan = await planAndStore({ studio, actor, config, consent, decide }).catch((error: unknown) => {
    throw error instanceof UnplacedFaults ? new BadConfig(error.faults.map(config.locate), locale) : error
  })
  const applied = !consent.dryRun && sizeOf(plan) > 0
  if (applied) await withdrawAtControllers(studio, actor.workspaceId)
  if (applied) studio.wake()
  // An entry that is kept as it is stored has no place in the file to warn about.
  const warnings = plan.warnings.filter(({ path }) => path[0] === 'agents').map(config.locate)
  const changes = changesOf(plan, workspace, studio.clock.now(), locale)
  return { workspace, applied, changes, removals: removalsOf(plan), warnings: viewProblems(warnings, locale) }
}

/** The whole file is compared outside any transaction, so that the one which follows covers only what differs. */
async function planAndStore(job: Job): Promise<Plan> {
  const { studio, actor, consent } = job
  const { db } = studio
  const version = await selectVersion(db, actor.workspaceId)
  const draft = await draftWhole(job, db)
  if (consent.dryRun) return draft.plan
  requireConsent(draft.plan, consent)

  const lastsMs = sizeOf(draft.plan) * MS_PER_CHANGE
  // A start's file is applied before its node starts anything, so waiting would only make that node later.
  if (lastsMs > SHORT_STEP_MS && actor.via !== 'host' && !stopsRuns(draft.plan)) await waitForGap(studio, lastsMs)
  try {
    return await db.$transaction((tx) => storeDraft(job, tx, draft, version), PATIENT)
  } catch (error) {
    if (!(error instanceof StaleDraft)) throw error
    return db.$transaction((tx) => storeWhole(job, tx, draft), PATIENT)
  }
}

async function draftWhole(job: Job, tx: Tx): Promise<Draft> {
  const stored = await loadStored(tx, job.actor.workspaceId, job.config.agents)
  const intent = await job.decide(tx, stored)
  return { intent, plan: await planFor(job, tx, intent, stored) }
}

/** Locks the agents that the draft changes, and plans for those again, from their rows as they now are. */
async function storeDraft(job: Job, tx: Tx, { intent, plan: drafted }: Draft, version: string): Promise<Plan> {
  const { workspaceId } = job.actor
  const changed = [...drafted.agents, ...[...drafted.schedules, ...drafted.removed].map(({ agent }) => agent)]
  const slugs = new Set(changed.map(({ slug }) => slug))
  const entries = intent.entries.filter(({ slug }) => slugs.has(slug))
  await lock(job, tx, drafted, [...slugs])
  if (version !== (await selectVersion(tx, workspaceId))) throw new StaleDraft()

  const stored = await loadStored(tx, workspaceId, entries, [...slugs])
  const fresh = await planFor(job, tx, { ...intent, entries }, stored)
  // An entry that changes nothing else may still name a new mission.
  const findMission = missionFinderOf(stored.missions)
  const newMissions = uniqBy(
    [...fresh.newMissions, ...drafted.newMissions.filter((name) => !findMission(name))],
    nameKey,
  )
  return store(job, tx, { intent, plan: { ...fresh, newMissions, warnings: drafted.warnings } })
}

async function storeWhole(job: Job, tx: Tx, stale: Draft): Promise<Plan> {
  await lock(job, tx, stale.plan)
  return store(job, tx, await draftWhole(job, tx))
}

async function store({ studio, actor, consent }: Job, tx: Tx, { intent, plan }: Draft): Promise<Plan> {
  requireConsent(plan, consent)
  await intent.storeAlso?.(tx)
  if (sizeOf(plan) > 0) await storePlan(studio, tx, actor, plan, studio.clock.now())
  await storeCalendars(studio, tx, actor, plan.calendars)
  return plan
}

async function planFor({ studio, actor, config }: Job, tx: Tx, intent: Intent, stored: Stored): Promise<Plan> {
  const { entries, connections: wanted, mayDeclareServer } = intent
  const occasion = {
    secrets: studio.secrets,
    now: studio.clock.now(),
    onHost: actor.via === 'host',
    hasSmtp: Boolean(studio.settings.smtp),
    mayDeclareServer,
    connections: {
      wanted,
      stored: await loadConnections(tx, studio.secrets, actor.workspaceId),
    },
  }
  const { plans: calendars, faults } = await planCalendars(tx, actor, config.calendars, occasion.now)
  if (faults.length > 0) throw new UnplacedFaults(faults)
  const added = calendars.filter(({ isNew }) => isNew)
  const plan = planChanges(entries, { ...stored, calendars: [...stored.calendars, ...added] }, occasion)
  if (plan.faults.length > 0) throw new UnplacedFaults(plan.faults)
  const caps = await planCaps(tx, actor.workspaceId, intent.caps)
  const findMission = missionFinderOf(stored.missions)
  const capped = caps.flatMap(({ mission }) => (mission === null || findMission(mission) ? [] : mission))
  const newMissions = uniqBy([...plan.newMissions, ...capped], nameKey)
  return { ...plan, calendars, caps, newMissions, currency: await planCurrency(tx, actor.workspaceId, intent.currency) }
}

/** The members' lock covers the owners of new missions, and makes nodes that start together apply one after another. */
async function lock(
  { studio, actor: { workspaceId }, config }: Job,
  tx: Tx,
  { calendars, caps }: Plan,
  only?: string[],
): Promise<void> {
  await lockMembers(tx, workspaceId)
  await reserveAgents(tx, workspaceId, only ?? config.agents.map(({ slug }) => slug), studio.clock.now())
  const agents = await tx.agent.findMany({
    // A cap concerns every agent.
    where: caps.length > 0 ? { workspaceId } : concernedAgents(workspaceId, config.agents, only),
    select: { id: true },
  })
  await lockAgents(tx, [...agents.map(({ id }) => id), ...(await agentsFollowing(tx, workspaceId, calendars))])
}

function sizeOf({ currency, caps, connections, calendars, newMissions, agents, schedules, removed }: Plan): number {
  return (
    (currency ? 1 : 0) +
    caps.length +
    connections.length +
    calendars.length +
    newMissions.length +
    agents.length +
    schedules.length +
    removed.length
  )
}

/** Whether the plan stops runs. Such a change must take effect before the next slot, so it cannot wait for a gap. */
function stopsRuns({ agents, removed }: Plan): boolean {
  return removed.length > 0 || agents.some(({ withdrawn, patch }) => withdrawn || patch.enabled === false)
}

function requireConsent(plan: Plan, { allowRemovals }: Consent): void {
  if (allowRemovals === true) return
  const removals = removalsOf(plan)
  const allowed = new Set(allowRemovals || [])
  const [first, ...others] = removals.filter((removal) => !allowed.has(removal))
  if (first === undefined) return
  throw new StudioError('conflict', 'config.unconfirmed', {
    values: { first, others: others.length },
    extra: { removals },
  })
}
