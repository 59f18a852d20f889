import type { Tx } from '@/lib/db/client'

export const ALERT_KINDS = [
  'first_failure',
  'recovered',
  'paused_by_studio',
  'capability_withdrawn',
  'capability_back',
  'slot_skipped',
  'input_rejected',
  'budget_near',
  'budget_spent',
  'approval_waiting',
  'job_awaiting',
  'still_broken',
] as const

export type AlertKind = (typeof ALERT_KINDS)[number]

/** Something that owners should hear of. Without a mission, it concerns every mission that schedules the agent. */
export interface Happening {
  kind: AlertKind
  workspaceId: string
  agentId: string
  missionId?: string
  scheduleId?: string | null
  runId?: string
  /** The run's or the pause's reason code. */
  reason?: string | null
}

/** Call in the transaction that caused them. They are grouped into messages and delivered later. */
export async function raiseAlerts(tx: Tx, at: Date, happenings: Happening[]): Promise<void> {
  if (happenings.length > 0) await tx.alertEvent.createMany({ data: happenings.map((each) => ({ ...each, at })) })
}
