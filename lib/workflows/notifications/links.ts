import { type AlertKind, CAP_KINDS, WAIT_KINDS } from '@/lib/subjects/alerts/kinds'
import type { Group, Item } from './digest'

/** A page under the workspace's address. */
interface Link {
  target:
    | 'run'
    | 'schedule'
    | 'input'
    | 'agent'
    | 'approval'
    | 'approvals'
    | 'schedules'
    | 'runs'
    | 'agents'
    | 'mission'
    | 'caps'
    | 'audit'
    | 'status'
    | 'webhooks'
    | 'toolServers'
    | 'calendars'
  path: string
}

const IN_TROUBLE: Link = { target: 'schedules', path: '/schedules?trouble=true' }
const WITHDRAWN: Link = { target: 'schedules', path: '/schedules?pauseReason=capability_withdrawn' }
const AGENTS: Link = { target: 'agents', path: '/agents' }
const CAPS: Link = { target: 'caps', path: '/usage#caps' }
const APPROVALS: Link = { target: 'approvals', path: '/approvals' }
const AUDIT: Link = { target: 'audit', path: '/audit' }

const LISTS: Record<AlertKind, Link> = {
  first_failure: IN_TROUBLE,
  paused_by_studio: IN_TROUBLE,
  slot_skipped: IN_TROUBLE,
  start_stalled: IN_TROUBLE,
  run_unfinished: IN_TROUBLE,
  input_rejected: IN_TROUBLE,
  upstream_stopped: IN_TROUBLE,
  still_broken: IN_TROUBLE,
  delivery_failed: { target: 'schedules', path: '/schedules' },
  recovered: { target: 'schedules', path: '/schedules' },
  capability_withdrawn: WITHDRAWN,
  capability_back: WITHDRAWN,
  budget_near: AGENTS,
  budget_spent: AGENTS,
  cap_forecast: CAPS,
  cap_near: CAPS,
  cap_spent: CAPS,
  declared_removed: AUDIT,
  guard_loosened: AUDIT,
  file_not_applied: { target: 'status', path: '/status' },
  workspace_frozen: { target: 'status', path: '/status' },
  authorization_lost: { target: 'toolServers', path: '/settings/tool-servers' },
  calendar_ending: { target: 'calendars', path: '/calendars' },
  webhook_gone: { target: 'webhooks', path: '/settings/alerts' },
  request_escalated: APPROVALS,
  approval_waiting: APPROVALS,
  job_awaiting: APPROVALS,
}

function agentLink(agent: string): Link {
  return { target: 'agent', path: `/agents/${encodeURIComponent(agent)}` }
}

export function itemLink(kind: AlertKind, { runId, scheduleId, missionId, agent }: Item): Link {
  if (CAP_KINDS.includes(kind) && missionId) return { target: 'mission', path: `/missions/${missionId}` }
  if (kind === 'input_rejected') return { target: 'input', path: `/schedules/${scheduleId}/edit` }
  if (kind === 'declared_removed' && scheduleId) return AUDIT
  if (runId && WAIT_KINDS.includes(kind)) return { target: 'approval', path: `/approvals/${runId}` }
  if (runId) return { target: 'run', path: `/runs/${runId}` }
  if (scheduleId) return { target: 'schedule', path: `/schedules/${scheduleId}` }
  return agent ? agentLink(agent) : LISTS[kind]
}

/** Where the whole group is dealt with. */
export function groupLink({ kind, count, items }: Group): Link {
  const [first] = items
  if (!first) return LISTS[kind]
  const onlyAgent = items.every(({ agent }) => agent === first.agent) && first.agent
  if (kind === 'capability_withdrawn' && onlyAgent) return agentLink(onlyAgent)
  return count === 1 ? itemLink(kind, first) : LISTS[kind]
}
