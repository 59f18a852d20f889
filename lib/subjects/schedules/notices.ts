import type { JsonObject } from '@/lib/base/schemas'
import type { Schedule } from '@/lib/db/client'
import type { AlertKind } from '@/lib/subjects/alerts/kinds'
import type { AlertEvent } from '@/lib/subjects/alerts/raise'
import type { Change } from '@/lib/subjects/audit/record'

type Verb =
  'created' | 'edited' | 'paused' | 'resumed' | 'ended' | 'restored' | 'deleted' | 'backfilled' | 'backfill_cancelled'

export function auditOf(
  schedule: Pick<Schedule, 'id' | 'workspaceId' | 'name'>,
  verb: Verb,
  details?: JsonObject,
): Change {
  const { workspaceId, id: subjectId, name: subjectName } = schedule
  return { workspaceId, action: `schedule.${verb}`, subjectId, subjectName, details }
}

export function alertOf(
  { id, workspaceId, agentId, missionId }: Pick<Schedule, 'id' | 'workspaceId' | 'agentId' | 'missionId'>,
  kind: AlertKind,
  reason?: string | null,
): AlertEvent {
  return { kind, workspaceId, agentId, missionId, scheduleId: id, reason }
}
