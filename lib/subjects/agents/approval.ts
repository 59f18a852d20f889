import { DAY, SECOND } from '@/lib/base/time'
import type { Agent } from '@/lib/db/client'
import { namesTool } from '@/lib/subjects/tool-servers/tool-names'
import type { AgentView } from './schemas'

export type ApprovalRule = Pick<Agent, 'approvalMode' | 'approvalRequired'>

export interface ToolOrigin {
  server: string
  tool: string
}

export const APPROVAL_COLUMNS = [
  'approvalMode',
  'approvalRequired',
  'approvalExpirySeconds',
  'approvalEscalateSeconds',
] as const

export type ApprovalColumns = Pick<Agent, (typeof APPROVAL_COLUMNS)[number]>

const DEFAULT_REQUEST_EXPIRY_MS = 7 * DAY

export function requestExpiryMs(expirySeconds: number | null): number {
  return expirySeconds ? expirySeconds * SECOND : DEFAULT_REQUEST_EXPIRY_MS
}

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
