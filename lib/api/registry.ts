import type { z } from 'zod'
import { agentOperations } from './operations/agents'
import { alertOperations } from './operations/alerts'
import { approvalOperations } from './operations/approvals'
import { auditOperations } from './operations/audit'
import { calendarOperations } from './operations/calendars'
import { capOperations } from './operations/caps'
import { configOperations } from './operations/config'
import { cronOperations } from './operations/cron'
import { missionOperations } from './operations/missions'
import { peopleOperations } from './operations/people'
import { providerOperations } from './operations/providers'
import { recoveryOperations } from './operations/recovery'
import { reportOperations } from './operations/reports'
import { resultOperations } from './operations/results'
import { runOperations } from './operations/runs'
import { scheduleOperations } from './operations/schedules'
import { searchOperations } from './operations/search'
import { secretOperations } from './operations/secrets'
import { toolServerOperations } from './operations/tool-servers'
import { usageOperations } from './operations/usage'
import { workspaceOperations } from './operations/workspace'

export const operations = {
  ...agentOperations,
  ...alertOperations,
  ...approvalOperations,
  ...auditOperations,
  ...calendarOperations,
  ...capOperations,
  ...configOperations,
  ...cronOperations,
  ...missionOperations,
  ...peopleOperations,
  ...providerOperations,
  ...recoveryOperations,
  ...reportOperations,
  ...resultOperations,
  ...runOperations,
  ...scheduleOperations,
  ...searchOperations,
  ...secretOperations,
  ...toolServerOperations,
  ...usageOperations,
  ...workspaceOperations,
}

export type OperationName = keyof typeof operations
export type InputOf<Name extends OperationName> = z.input<(typeof operations)[Name]['input']>
export type OutputOf<Name extends OperationName> = z.output<(typeof operations)[Name]['output']>
