import { compact, uniq } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import { later, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Prisma, Tx } from '@/lib/db/client'
import { handshakeFor } from '@/lib/protocol/handshake'
import {
  isWildcardAddress,
  type RegisteredAgent,
  type Registration,
  readRegistration,
} from '@/lib/protocol/registration'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { type Author, audit, type Change } from '@/lib/subjects/audit/record'
import { type AgentKey, liveKeyIds } from '@/lib/subjects/auth/keys'
import { onAgentsSchedulable, onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { flagRejectedInputs } from '@/lib/subjects/schedules/input-check'
import { type AtController, findAtControllers, finderOf, withdrawAtControllers, withdrawFound } from './controllers'
import { reserveAgents, storeRegisteredAgents } from './sql'

/** A controller listens only once it has its answer, so its form cannot be loaded sooner. */
const FORM_DELAY_MS = 3 * SECOND

const KNOWN = {
  id: true,
  slug: true,
  kind: true,
  keyId: true,
  address: true,
  schedulable: true,
  unschedulableReason: true,
  formLoadedAt: true,
} as const

type Known = Pick<Agent, keyof typeof KNOWN>

/** A registration, and its row. */
interface Arrival {
  sent: Registration
  row: Omit<Prisma.RegistrationCreateManyInput, 'accepted'> & { id: string; receivedAt: Date }
  sealedKey: string | null
  author: Author
  /** The A2A and HTTP agents that lead to this controller. */
  displaced: AtController[]
}

/** Thrown to undo the rows that the registration had reserved. */
class Contested extends StudioError {
  constructor(readonly agents: [Known, ...Known[]]) {
    const [{ kind, slug }] = agents
    super(
      kind === 'remote' ? 'forbidden' : 'conflict',
      kind === 'remote' ? 'protocol.foreignKey' : 'protocol.builtinSlug',
      {
        values: { slug, kind },
      },
    )
  }
}

/** Stores a `server.register` event, whole or not at all, and answers with the handshake. */
export async function registerAgents(studio: Studio, key: AgentKey, event: unknown): Promise<JsonObject> {
  const sent = readRegistration(event)
  const hosted = sent.agents.map(({ slug, controllerUrl }) => ({ slug, controllerUrl, address: sent.address }))
  const displaced = await findAtControllers(studio, key.workspaceId, () => finderOf(hosted))
  const arrival: Arrival = {
    sent,
    row: {
      id: newId(),
      workspaceId: key.workspaceId,
      keyId: key.keyId,
      receivedAt: studio.clock.now(),
      address: sent.address,
      agentSlugs: sent.agents.map(({ slug }) => slug),
      sealedBody: studio.secrets.seal(JSON.stringify(event)),
    },
    sealedKey: sent.controllerKey && studio.secrets.seal(sent.controllerKey),
    author: { userId: null, name: sent.address, via: 'agent' },
    displaced,
  }
  try {
    const agents = await studio.db.$transaction((tx) => accept(studio, tx, arrival))
    studio.wake()
    await withdrawAtControllers(studio, key.workspaceId)
    return handshakeFor(studio.settings.url, key, agents)
  } catch (error) {
    if (error instanceof Contested) await studio.db.$transaction((tx) => recordRefusal(tx, arrival, error.agents))
    throw error
  }
}

async function accept(studio: Studio, tx: Tx, { sent, row, sealedKey, author, displaced }: Arrival): Promise<Known[]> {
  const { workspaceId, keyId, receivedAt: now } = row
  const sentBySlug = new Map(sent.agents.map((agent) => [agent.slug, agent]))
  const known = await lockConcerned(tx, row, [...sentBySlug.keys()], idsOf(displaced))
  const listed = known.filter(({ slug }) => sentBySlug.has(slug))
  const leftOut = known.filter((agent) => !sentBySlug.has(agent.slug) && agent.unschedulableReason !== 'left_out')
  await refuseContested(tx, keyId, listed)

  await tx.registration.createMany({ data: { ...row, accepted: true } })
  await storeRegisteredAgents(tx, { ...row, sealedKey, formDueAt: later(now, FORM_DELAY_MS) }, sent.agents)
  await markLeftOut(tx, leftOut, now)
  await withdrawFound(studio, tx, displaced, now)

  const isSchedulable = (agent: Known): boolean => sentBySlug.get(agent.slug)?.schedulable ?? false
  const withdrawn = known.filter((agent) => agent.schedulable && !isSchedulable(agent))
  const arrived = listed.filter((agent) => !agent.schedulable && isSchedulable(agent))
  if (withdrawn.length > 0) await onAgentsWithdrawn(studio, tx, idsOf(withdrawn), now)
  if (arrived.length > 0) await onAgentsSchedulable(studio, tx, idsOf(arrived), now)
  for (const { id, slug, formLoadedAt } of listed) {
    if (formLoadedAt && !sentBySlug.get(slug)?.hasForm) await flagRejectedInputs(tx, id, null, now)
  }

  const changes = [...listed, ...leftOut].flatMap((agent) => {
    const change = changeTo(agent, sentBySlug.get(agent.slug), row)
    return change ? { workspaceId, subjectId: agent.id, subjectName: agent.slug, ...change } : []
  })
  await audit(tx, author, now, changes)
  return listed
}

/** The agents that the registration lists, and those that its controller hosted before. `others` are only locked. */
async function lockConcerned(tx: Tx, row: Arrival['row'], slugs: string[], others: string[]): Promise<Known[]> {
  const { workspaceId, keyId, address, receivedAt } = row
  await reserveAgents(tx, workspaceId, slugs, receivedAt)
  const hostedBefore = isWildcardAddress(address) ? [] : [{ keyId, address }]
  const where = { workspaceId, OR: [{ slug: { in: slugs } }, ...hostedBefore] }
  const ids = new Set(idsOf(await tx.agent.findMany({ where, select: { id: true } })))
  await lockAgents(tx, [...ids, ...others])
  return (await tx.agent.findMany({ where, select: KNOWN })).filter(({ id }) => ids.has(id))
}

async function refuseContested(tx: Tx, keyId: string, listed: Known[]): Promise<void> {
  const otherKeys = uniq(compact(listed.map((agent) => agent.keyId))).filter((id) => id !== keyId)
  const live = await liveKeyIds(tx, otherKeys)
  const [first, ...others] = listed.filter((agent) => agent.kind !== 'remote' || (agent.keyId && live.has(agent.keyId)))
  if (first) throw new Contested([first, ...others])
}

async function markLeftOut(tx: Tx, agents: Known[], now: Date): Promise<void> {
  if (agents.length === 0) return
  const id = { in: idsOf(agents) }
  await tx.agent.updateMany({ where: { id, schedulable: true }, data: { capabilityChangedAt: now } })
  await tx.agent.updateMany({
    where: { id },
    data: {
      schedulable: false,
      startable: false,
      unschedulableReason: 'left_out',
      unschedulableDetail: null,
      formDueAt: null,
    },
  })
}

/** A restart that changes nothing is in the list of registrations, but not in the audit log. */
function changeTo(
  before: Known,
  after: RegisteredAgent | undefined,
  { keyId, address }: Arrival['row'],
): Pick<Change, 'action' | 'details'> | undefined {
  const reason = after ? after.unschedulableReason : 'left_out'
  const details = { keyId, address, schedulable: reason === null, reason }
  if (!after || (before.schedulable && reason)) return { action: 'agent.withdrawn', details }
  const isSame = before.keyId === keyId && before.address === address && before.unschedulableReason === reason
  return isSame ? undefined : { action: 'agent.registered', details }
}

async function recordRefusal(tx: Tx, { row, author }: Arrival, contested: Known[]): Promise<void> {
  const { workspaceId, keyId, address, receivedAt: now } = row
  const id = { in: idsOf(contested) }
  await lockAgents(tx, id.in)
  const before = await tx.agent.findMany({
    where: { id },
    select: { id: true, slug: true, refusedKeyId: true, refusedAddress: true },
  })
  await tx.registration.createMany({ data: { ...row, accepted: false } })
  await tx.agent.updateMany({ where: { id }, data: { refusedKeyId: keyId, refusedAddress: address, refusedAt: now } })
  // A controller that its supervisor restarts in a loop is audited once.
  const changes = before
    .filter((agent) => agent.refusedKeyId !== keyId || agent.refusedAddress !== address)
    .map(
      (agent): Change => ({
        workspaceId,
        action: 'agent.refused',
        subjectId: agent.id,
        subjectName: agent.slug,
        details: { keyId, address },
      }),
    )
  await audit(tx, author, now, changes)
}

function idsOf(agents: { id: string }[]): string[] {
  return agents.map(({ id }) => id)
}
