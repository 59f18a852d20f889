import { v7 as newId } from 'uuid'
import type { Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import type { AlertKind } from './kinds'

/** Something that people should hear of. Without a mission, it concerns the whole agent, or else the workspace. */
export interface AlertEvent {
  kind: AlertKind
  workspaceId: string
  agentId?: string
  missionId?: string
  scheduleId?: string | null
  runId?: string
  webhookId?: string
  toolServerId?: string
  calendarId?: string
  /**
   * The run's or the pause's reason code. For `guard_loosened`, one setting, by its name in the configuration file. For
   * `calendar_ending`, the last day.
   */
  reason?: string | null
}

/** Call in the transaction that caused them. They are grouped into messages and delivered later. */
export async function raiseAlerts(tx: Tx, at: Date, events: AlertEvent[]): Promise<void> {
  const rows = events.map((each) => ({ ...each, id: newId(), at }))
  await insertRows(tx, 'alert_events', rows)
}
