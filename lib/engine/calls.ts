import { NIL } from 'uuid'
import type { JsonObject } from '@/lib/base/schemas'
import type { Answer, Job } from '@/lib/protocol/job'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import type { RunRow, StartRow } from '@/lib/subjects/runs/row'

export function jobOf(
  run: Pick<StartRow, 'id' | 'missionId' | 'actorId'> & Partial<Pick<RunRow, 'remoteId'>>,
  { workspaceSlug }: CalledAgent,
  input: JsonObject,
): Job {
  const { id, missionId, actorId, remoteId } = run
  return { id, workspaceSlug, missionId, userId: actorId ?? NIL, input, ...(remoteId && { remoteId }) }
}

/**
 * Returns whether the agent is reachable, or undefined if that has not changed or is not known. A timeout proves
 * nothing, since the agent may only be busy.
 */
export function newReachability(agent: CalledAgent, answer: Answer | undefined): boolean | undefined {
  const cause = answer?.kind === 'failed' ? answer.cause : null
  if (!answer || cause === 'no_answer' || cause === 'card_unusable') return undefined
  const reachable = cause !== 'agent_unreachable' && cause !== 'address_refused'
  return reachable === agent.reachable ? undefined : reachable
}
