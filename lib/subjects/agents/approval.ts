import type { Agent } from '@/lib/db/client'
import { namesTool } from '@/lib/subjects/tool-servers/tool-names'
import type { AgentView } from './schemas'

export type ApprovalRule = Pick<Agent, 'approvalMode' | 'approvalRequired'>

export interface ToolOrigin {
  server: string
  tool: string
}

export type ApprovalColumns = ApprovalRule & Pick<Agent, 'approvalExpirySeconds' | 'approvalEscalateSeconds'>

export function approvalOf(agent: ApprovalColumns): AgentView['approval'] {
  return {
    mode: agent.approvalMode,
    required: agent.approvalRequired,
    expirySeconds: agent.approvalExpirySeconds,
    escalateAfterSeconds: agent.approvalEscalateSeconds,
  }
}

/** The entries of `approval.required` that are in force. */
export function requiredTools({ approvalMode, approvalRequired }: ApprovalRule): string[] {
  return approvalMode === 'selective' ? approvalRequired : []
}

/** Whether a call of this tool waits for a person. */
export function needsApproval(agent: ApprovalRule, { server, tool }: ToolOrigin): boolean {
  return requiredTools(agent).some((entry) => namesTool(entry, server, tool))
}

/**
 * The first required name that matches none of the tools of the agent's servers. The tool may have been misspelt or
 * renamed, and would then run unseen, so such a setting is refused and a job with one must not begin.
 */
export function findUnknownRequired(agent: ApprovalRule, tools: ToolOrigin[]): string | undefined {
  return requiredTools(agent).find((entry) => !tools.some(({ server, tool }) => namesTool(entry, server, tool)))
}
