import { chunk, clamp } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { obstacleTo } from '@/lib/subjects/agents/start-guards'
import { loadGates } from '@/lib/subjects/runs/gates'
import { resume } from '@/lib/subjects/runs/life/suspend'
import { selectAttemptRows } from '@/lib/subjects/runs/sql'
import { saveRunChanges } from '@/lib/workflows/execution/save-changes'

const MOST_PER_AGENT = 100
const AGENTS_PER_TRANSACTION = 25

interface Room {
  agentId: string
  places: number
  /** The missions whose caps are spent. */
  heldIn: string[]
}

/**
 * Gives places to the suspended runs that have all their answers, oldest first, which makes those answers due. A
 * freeze, a disabled agent or a spent budget or cap holds them, as it would a start. Returns whether any went on.
 */
export async function resumeRuns(studio: Studio, now: Date): Promise<boolean> {
  const { db, clock } = studio
  const agents = await db.$queryRaw<
    { id: string }[]
  >`SELECT DISTINCT "agentId" AS id FROM runs WHERE reason = 'resuming'`
  // A first read without locks leaves out the agents that are still full or held.
  const rooms = await findRoom(
    studio,
    db,
    agents.map(({ id }) => id),
    now,
  )
  for (const some of chunk(rooms, AGENTS_PER_TRANSACTION)) {
    const agentIds = some.map(({ agentId }) => agentId)
    await db.$transaction(async (tx) => {
      await lockAgents(tx, agentIds)
      const at = clock.now()
      const ids = await selectFirstInLine(tx, await findRoom(studio, tx, agentIds, at))
      const changes = (await selectAttemptRows(tx, ids)).map((run) => ({ run, patch: resume(run, at) }))
      await saveRunChanges(studio, tx, changes, at)
      await tx.$executeRaw`
        UPDATE run_requests SET "checkAt" = ${at} WHERE ${anyOf('runId', ids)} AND delivery = 'pending'`
    })
  }
  return rooms.length > 0
}

async function findRoom(studio: Studio, tx: Tx, agentIds: string[], now: Date): Promise<Room[]> {
  return [...(await loadGates(studio, tx, agentIds, now)).values()].flatMap((gate) => {
    const free = clamp(gate.limits.maxConcurrentTasks - gate.active, 0, MOST_PER_AGENT)
    const places = obstacleTo({ origin: 'manual' }, gate, now) ? 0 : Math.min(free, gate.resuming)
    return places > 0 ? { agentId: gate.id, places, heldIn: Object.keys(gate.spentCaps ?? {}) } : []
  })
}

async function selectFirstInLine(tx: Tx, rooms: Room[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>(Prisma.sql`
    SELECT front.id FROM json_to_recordset(${JSON.stringify(rooms)}::json)
      AS room("agentId" uuid, places int, "heldIn" uuid[]), LATERAL (
      SELECT id FROM runs WHERE "agentId" = room."agentId" AND reason = 'resuming' AND "missionId" <> ALL("heldIn")
      ORDER BY "dueAt", id LIMIT room.places
    ) front`)
  return rows.map(({ id }) => id)
}
