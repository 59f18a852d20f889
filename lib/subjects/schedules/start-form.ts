import { NIL } from 'uuid'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import { toIso } from '@/lib/base/time'
import type { Driver } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma } from '@/lib/db/client'
import type { Form } from '@/lib/forms/schema'
import { findMission } from '@/lib/subjects/access/missions'
import { findAgent } from '@/lib/subjects/agents/find'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { hasForm } from '@/lib/subjects/agents/rules'
import type { AgentFormView, agentFormQuerySchema } from '@/lib/subjects/agents/schemas'
import { openSecrets } from '@/lib/subjects/secrets/open'
import { flagRejectedInputs } from './input-check'

/** Asks the agent for its start form, and falls back on the last one seen. */
export async function getAgentForm(
  studio: Studio,
  actor: Actor,
  { name, missionId }: z.output<typeof agentFormQuerySchema>,
): Promise<AgentFormView> {
  const agent = await findAgent(studio.db, actor, name)
  if (missionId) await findMission(studio.db, actor, missionId, 'missionId')
  if (!hasForm(agent)) return { form: null, live: true, loadedAt: null, notice: null }

  const loaded = await loadForm(studio, agent, { workspaceSlug: actor.workspaceSlug, missionId, userId: actor.userId })
  if (loaded.kind === 'form') {
    return { form: loaded.form, live: true, loadedAt: studio.clock.now().toISOString(), notice: null }
  }
  const form = agent.form as Form | null
  const cause = say(actor.locale, `protocol.callFailure.${loaded.cause}`)
  return {
    form,
    live: false,
    loadedAt: toIso(agent.formLoadedAt),
    notice: say(actor.locale, form ? 'protocol.lastFormSeen' : 'protocol.noFormSeen', {
      cause: loaded.message ? `${cause} (${loaded.message})` : cause,
    }),
  }
}

/** Keeps what the agent answers as the last form seen, and checks its schedules' inputs against it. */
export async function loadForm(
  studio: Studio,
  agent: Agent,
  asker: { workspaceSlug: string; missionId?: string | null; userId: string | null },
): ReturnType<Driver['form']> {
  // The protocol wants both ids on every call, even before a mission is chosen.
  const caller = { workspaceSlug: asker.workspaceSlug, missionId: asker.missionId ?? NIL, userId: asker.userId ?? NIL }
  const { said } = await openSecrets(studio, caller.missionId)
  const loaded = said(await studio.drivers.of(agent).form(caller))
  if (loaded.kind === 'failed') return loaded

  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAgents(tx, [agent.id])
    // A registration that came in meanwhile may have another form.
    const { count } = await tx.agent.updateMany({
      where: { id: agent.id, registrationId: agent.registrationId },
      data: {
        form: (loaded.form as Prisma.InputJsonObject | null) ?? Prisma.DbNull,
        formLoadedAt: now,
        formDueAt: null,
        ...(!agent.reachable && { reachable: true, reachableChangedAt: now }),
      },
    })
    if (count > 0) await flagRejectedInputs(tx, agent.id, loaded.form, now)
  })
  return loaded
}
