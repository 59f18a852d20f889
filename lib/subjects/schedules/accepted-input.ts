import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Agent } from '@/lib/db/client'
import { checkInput } from '@/lib/forms/check'
import type { Form } from '@/lib/forms/schema'
import { hasForm } from '@/lib/subjects/agents/rules'
import { requireUsableSecrets } from '@/lib/subjects/secrets/usable'
import { requireAcceptedInput } from './input-check'
import { loadForm } from './start-form'

/**
 * Checks an input against the agent's form, or the last one seen if the agent is offline. It may call the agent, so
 * never use it in a transaction.
 */
export async function requireInputFor(
  studio: Studio,
  actor: Actor,
  agent: Agent,
  missionId: string | null,
  input: JsonObject,
): Promise<void> {
  const { workspaceSlug, userId } = actor
  await requireUsableSecrets(studio.db, actor, agent, missionId, input)
  if (!hasForm(agent)) return requireAcceptedInput(null, input)
  const stored = agent.form as Form | null
  // If the stored form rejects the input, the form is fetched again, since the agent may offer new choices by now.
  const doubtful = !agent.formLoadedAt || agent.formDueAt || checkInput(stored, input).length > 0
  const loaded = doubtful ? await loadForm(studio, agent, { workspaceSlug, missionId, userId }) : null
  requireAcceptedInput(loaded?.kind === 'form' ? loaded.form : stored, input)
}
