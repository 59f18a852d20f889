import { compact } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { say } from '@/lib/base/phrase'
import { enforce } from '@/lib/base/refusal'
import { later, MINUTE, SECOND, secondsUntil } from '@/lib/base/time'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import { lockCaller } from '@/lib/subjects/access/locks'
import type { RuledAgent } from '@/lib/subjects/agents/rules'
import { whyNotStartNow } from '@/lib/subjects/agents/start-guards'
import { audit } from '@/lib/subjects/audit/record'
import type { Gate } from '@/lib/subjects/runs/admission'
import { openGates } from '@/lib/subjects/runs/gates'
import type { RunRow, StartRow } from '@/lib/subjects/runs/row'
import type { StartResult } from '@/lib/subjects/runs/schemas'
import { describeRun } from '@/lib/subjects/runs/sentence'
import { isFinal, isWaiting } from '@/lib/subjects/runs/states'
import { findRun } from '@/lib/workflows/history/find'
import { auditOfRun } from './control'
import { saveRunChanges } from './save-changes'

/** How many manual runs of one agent may be queued or awaiting approval. */
const MAX_WAITING_MANUAL_RUNS = 1000

/** What is to run. `name` is what the audit log calls it. */
export type Order = Pick<RunRow, 'missionId' | 'scheduleId' | 'input' | 'timeoutSeconds'> &
  Partial<
    Pick<RunRow, 'retryOfId' | 'repeatedSlot' | 'timezone' | 'placeholderValues' | 'previousResult' | 'upstreamResult'>
  > & {
    agent: RuledAgent
    name: string
  }

export const UNSCHEDULED = {
  origin: 'manual',
  state: 'planned',
  reason: null,
  open: true,
  scheduledFor: null,
  nextDueAt: null,
  backlog: false,
  overlap: null,
  missed: null,
  catchUpSeconds: null,
  approved: false,
  checkAt: null,
  deliveryId: null,
} satisfies Partial<StartRow>

/** Creates a manual run. `authorise` checks the caller's permission and locks the agent. A refusal stores nothing. */
export async function requestRun(
  studio: Studio,
  actor: Actor,
  commit: Commit,
  authorise: (tx: Tx) => Promise<Order>,
): Promise<StartResult> {
  const { workspaceId, userId: actorId } = actor
  const requested = await commit(async (tx) => {
    await lockCaller(tx, workspaceId, actorId)
    const { agent, name, ...order } = await authorise(tx)
    const now = studio.clock.now()
    await requireCallerRate(studio, tx, actor, now)
    const run = { ...UNSCHEDULED, ...order, id: newId(), agentId: agent.id, workspaceId, actorId, dueAt: now }
    const gates = await openGates(studio, tx, [run], now)
    const gate = gates.of(agent.id)
    enforce(whyNotStartNow(actor, agent, gate, now, run.missionId))
    const patch = gates.consider(run)
    if (patch.state && isWaiting(patch.state)) requireRoomToWait(gate, 1)
    gates.take(run, patch)

    await insertRows(tx, 'runs', [{ ...run, requestedBy: actor.name }])
    await saveRunChanges(studio, tx, [{ run, patch, deliverAt: patch.state === 'starting' ? now : undefined }], now)
    await gates.save()
    await audit(tx, actor, now, [auditOfRun(run, name, 'requested')])
    return { admittedAt: null, detail: null, ...run, ...patch }
  })
  studio.wake()
  return resultOf(actor, requested)
}

/** The result of a repeated request, taken from its run as it is now. */
export async function replayStart(studio: Studio, actor: Actor, { id }: Created): Promise<StartResult> {
  return resultOf(actor, (await findRun(studio, studio.db, actor, id)).run)
}

function resultOf(
  { locale }: Actor,
  run: Pick<RunRow, 'id' | 'state' | 'reason' | 'detail' | 'admittedAt'>,
): StartResult {
  const { id: runId, state, admittedAt } = run
  if (admittedAt && !isFinal(state)) return { status: 'started', runId, message: say(locale, 'reasons.start.started') }
  const cause = describeRun(run, locale)
  if (isFinal(state)) {
    const ending = say(locale, 'reasons.start.ended', { state: say(locale, `ui.runState.${state}`) })
    return { status: admittedAt ? 'started' : 'not_started', runId, message: compact([ending, cause]).join(' ') }
  }
  const status = state === 'pending_approval' ? state : 'queued'
  return { status, runId, message: compact([say(locale, `reasons.start.${status}`), cause]).join(' ') }
}

/** The runs of a backfill do not count, since they start one at a time. */
export async function requireCallerRate({ settings }: Studio, tx: Tx, actor: Actor, now: Date): Promise<void> {
  const { workspaceId, userId: actorId, role } = actor
  const most = settings.startsPerMinute[role === 'admin' ? 'admin' : 'member']
  const oldestCounted = await tx.run.findFirst({
    where: {
      workspaceId,
      origin: 'manual',
      actorId,
      backfillId: null,
      dueAt: { gt: later(now, -MINUTE), lte: later(now, MINUTE) },
    },
    orderBy: { dueAt: 'desc' },
    skip: most - 1,
    select: { dueAt: true },
  })
  if (!oldestCounted) return
  const seconds = secondsUntil(later(oldestCounted.dueAt, MINUTE), now)
  throw new StudioError('rate_limited', 'errors.startRate', { values: { most, seconds }, retryAfterSeconds: seconds })
}

export function requireRoomToWait(gate: Gate, count: number): void {
  if (gate.waitingManual + count <= MAX_WAITING_MANUAL_RUNS) return
  const values = { most: MAX_WAITING_MANUAL_RUNS }
  throw new StudioError('queue_full', 'errors.queueFull', { values, retryAfterSeconds: MINUTE / SECOND })
}
