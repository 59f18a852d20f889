import { pick, uniq } from 'es-toolkit'
import type { Role } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import type { ApprovalColumns } from '@/lib/subjects/agents/approval'
import { OPEN_FIELDS } from '@/lib/subjects/agents/builtin-definition'
import type { TimingKind } from '@/lib/timing/timing'
import type { DeclaredEndpoint } from './endpoints'
import type { AgentEntry, ScheduleEntry } from './file-schema'
import { unescapeReferences } from './literal'
import type { Path } from './problems'
import { type DeclaredTiming, timingOf } from './rules'

type Policies = Omit<ScheduleEntry, 'name' | TimingKind | 'timezone' | 'taskPrompt' | 'input' | 'calendars'>

export interface DeclaredSchedule {
  path: Path
  name: string
  timing: DeclaredTiming
  input: JsonObject
  /** Where the input's keys are in the file, since `taskPrompt` may be written without `input`. */
  inputPath: Path
  policies: Policies
  calendars: string[]
}

export type Guards = Pick<
  Agent,
  'maxActionsPerMinute' | 'maxTokensPerDay' | 'maxConcurrentTasks' | 'maxCostPerRun' | 'tokenPrice'
> &
  ApprovalColumns & { triggerRoles: Role[] | null }

export interface DeclaredBuiltin extends Pick<AgentEntry, (typeof OPEN_FIELDS)[number] | 'mcpServers'> {
  systemPrompt: string
  description: string
  timeoutSeconds: number
}

/** An entry of the file, tidied. */
export interface DeclaredAgent {
  path: Path
  slug: string
  mission: string | undefined
  /** Both are null for a remote agent. */
  builtin: DeclaredBuiltin | null
  endpoint: DeclaredEndpoint | null
  enabled: boolean | undefined
  guards: Guards
  schedules: DeclaredSchedule[]
}

export function declareAgent(
  { mcpServers, ...written }: AgentEntry,
  path: Path,
  now: Date,
): Omit<DeclaredAgent, 'endpoint'> {
  const entry = unescapeReferences(written)
  const { name: slug, systemPrompt, limits, permissions, approval } = entry
  const { description = '', timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = entry
  const schedules = entry.schedule
    ? [declareSchedule(entry.schedule, [...path, 'schedule'], slug, now)]
    : (entry.schedules ?? []).map((each, index) => declareSchedule(each, [...path, 'schedules', index], slug, now))
  return {
    path,
    slug,
    mission: entry.mission,
    builtin: systemPrompt
      ? { ...pick(entry, OPEN_FIELDS), systemPrompt, mcpServers, description, timeoutSeconds }
      : null,
    enabled: entry.enabled,
    guards: {
      maxActionsPerMinute: limits?.maxActionsPerMinute ?? null,
      maxTokensPerDay: limits?.maxTokensPerDay ?? null,
      maxConcurrentTasks: limits?.maxConcurrentTasks ?? null,
      maxCostPerRun: entry.maxCostPerRun ?? null,
      tokenPrice: entry.tokenPrice ?? null,
      triggerRoles: permissions?.trigger ? uniq(permissions.trigger).sort() : null,
      approvalMode: approval?.mode ?? 'none',
      approvalRequired: uniq(approval?.required ?? []),
      approvalExpirySeconds: approval?.expirySeconds ?? null,
      approvalEscalateSeconds: approval?.escalateAfterSeconds ?? null,
    },
    schedules,
  }
}

function declareSchedule(entry: ScheduleEntry, path: Path, slug: string, now: Date): DeclaredSchedule {
  const { name = slug, cron, every, at, after, timezone, taskPrompt, input, calendars, ...policies } = entry
  return {
    path,
    name,
    timing: timingOf({ cron, every, at, after, timezone }, now),
    input: taskPrompt ? { taskPrompt } : (input ?? {}),
    inputPath: taskPrompt ? path : [...path, 'input'],
    policies,
    calendars: calendars ?? [],
  }
}
