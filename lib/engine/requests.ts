import { keyBy } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { Answer } from '@/lib/protocol/job'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { selectCalledAgents } from '@/lib/subjects/runs/admission-sql'
import { isFollowed } from '@/lib/subjects/runs/life/check'
import { afterReport } from '@/lib/subjects/runs/life/report'
import { afterSending, tend } from '@/lib/subjects/runs/requests/life'
import { answerOf, type RequestHead, selectRequestHeads, selectRequests } from '@/lib/subjects/runs/requests/row'
import { storeRequestChanges } from '@/lib/subjects/runs/requests/store'
import type { AttemptRow } from '@/lib/subjects/runs/row'
import { selectAttemptRows } from '@/lib/subjects/runs/sql'
import { openSecrets } from '@/lib/subjects/secrets/open'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { jobOf, newReachability } from './calls'
import type { Tasks } from './tasks'

const MOST_PER_BATCH = 50

const NOT_ANSWERABLE: Answer = { kind: 'failed', cause: 'request_refused', mayHaveArrived: false, retryable: false }

/** An answer that is marked as sent, and must now be. */
interface Sending {
  request: RequestHead
  run: AttemptRow
  agent: CalledAgent
}

/** Escalates and expires the requests that are due, and sends answers. Returns whether more may be due. */
export async function tendRequests(studio: RecorderStudio, tasks: Tasks, now: Date): Promise<boolean> {
  const { db } = studio
  const due = await selectRequestHeads(db, Prisma.sql`"checkAt" <= ${now} ORDER BY "checkAt" LIMIT ${MOST_PER_BATCH}`)
  if (due.length === 0) return false
  const sendings = await db.$transaction((tx) => decide(studio, tx, due))
  for (const sending of sendings) tasks.add('send an answer', send(studio, sending))
  // An expiry may have put its run in line for a place, so the engine looks again at once.
  return true
}

async function decide(studio: Studio, tx: Tx, due: RequestHead[]): Promise<Sending[]> {
  const agentIds = due.map(({ agentId }) => agentId)
  await lockAgents(tx, agentIds)
  const now = studio.clock.now()
  const ids = due.map(({ id }) => id)
  const requests = await selectRequestHeads(tx, Prisma.sql`${anyOf('id', ids)} AND "checkAt" <= ${now}`)
  const runIds = requests.map(({ runId }) => runId)
  const runs = keyBy(await selectAttemptRows(tx, runIds), ({ id }) => id)
  const agents = keyBy(await selectCalledAgents(tx, agentIds), ({ id }) => id)
  const changes = requests.map((request) => {
    const run = runs[request.runId] as AttemptRow
    const agent = agents[request.agentId] as CalledAgent
    const repeatable = studio.drivers.of(agent).answerRepeatable ?? false
    return { request, run, agent, patch: tend(request, { suspended: run.suspendedAt !== null, repeatable }, now) }
  })
  await storeRequestChanges(tx, changes, now)
  return changes.flatMap(({ request, patch, ...rest }) =>
    patch.sentAt ? { ...rest, request: { ...request, ...patch } } : [],
  )
}

async function send(studio: RecorderStudio, { request, run, agent }: Sending): Promise<void> {
  const { db, clock } = studio
  const driver = studio.drivers.of(agent)
  const [row] = await selectRequests(db, anyOf('id', [request.id]))
  const given = row && answerOf(row)
  if (!given) return
  const { said } = await openSecrets(studio, run.missionId)
  const answer = said((await driver.answer?.(jobOf(run, agent, {}), given)) ?? NOT_ANSWERABLE)
  await studio.recorder({
    id: run.id,
    agentId: run.agentId,
    reachable: () => newReachability(agent, answer),
    decide(stored, now) {
      if (answer.kind === 'accepted') return { patch: afterReport(stored, answer.report, now) }
      // A check shows whether the job still asks.
      return { patch: isFollowed(stored) && !stored.suspendedAt ? { checkAt: now } : {} }
    },
  })
  await db.$transaction(async (tx) => {
    await lockAgents(tx, [agent.id])
    const now = clock.now()
    // A request that has been answered or sent anew meanwhile is left to that sending.
    const same = await selectRequestHeads(
      tx,
      Prisma.sql`id = ${request.id}::uuid AND state <> 'open' AND "sentAt" = ${request.sentAt}`,
    )
    const repeatable = driver.answerRepeatable ?? false
    const changes = same.map((each) => ({ request: each, patch: afterSending(each, answer, repeatable, now) }))
    await storeRequestChanges(tx, changes, now)
  })
  studio.wake()
}
