import type { Locale } from '@/lib/base/locale'
import { type MessageKey, say } from '@/lib/base/phrase'
import { reopens } from '@/lib/subjects/schedules/store'
import { calendarChanges } from './calendars'
import { capChanges } from './caps'
import type { Plan, SchedulePlan } from './plan'
import { type AgentPlan, isRemoved } from './plan-agent'
import type { ChangeView } from './schemas'

type Change = Omit<ChangeView, 'note'> & { note?: MessageKey }

export function changesOf(plan: Plan, workspace: string, now: Date, locale: Locale): ChangeView[] {
  const changes: Change[] = [
    ...(plan.currency
      ? [
          {
            action: 'change',
            kind: 'workspace',
            name: workspace,
            fields: [{ field: 'currency', ...plan.currency }],
          } satisfies Change,
        ]
      : []),
    ...plan.connections.map(
      ({ id, kind, name, fields }): Change => ({ action: id ? 'change' : 'add', kind, name, fields }),
    ),
    ...calendarChanges(plan.calendars),
    ...plan.newMissions.map((name): Change => ({ action: 'add', kind: 'mission', name, fields: [] })),
    ...capChanges(plan.caps),
    ...plan.agents.map(agentChange),
    ...plan.schedules.map((schedule) => scheduleChange(schedule, now)),
    ...plan.removed.map(
      (removed): Change => ({
        action: 'remove',
        kind: 'schedule',
        name: nameOf(removed),
        fields: [],
        note: 'config.note.removed',
      }),
    ),
  ]
  return changes.map((change) => ({ ...change, note: change.note ? say(locale, change.note) : null }))
}

/** What applying the former file again would not bring back as it was. */
export function removalsOf({ agents, removed }: Plan): string[] {
  return [
    ...agents.flatMap((agent) =>
      isRemoved(agent)
        ? [`agent ${agent.slug}`]
        : agent.droppedServers.map((name) => `MCP server ${agent.slug}/${name}`),
    ),
    ...removed.map((each) => `schedule ${nameOf(each)}`),
  ]
}

function nameOf({ agent, schedule }: Plan['removed'][number]): string {
  return `${agent.slug}/${schedule.name}`
}

function agentChange({ slug: name, stored, after, fields, withdrawn }: AgentPlan): Change {
  const note = withdrawn ? 'config.note.withdrawn' : undefined
  if (!after.declared)
    return { action: 'remove', kind: 'agent', name, fields: [], note: note ?? 'config.note.released' }
  return { action: stored?.declared ? 'change' : 'add', kind: 'agent', name, fields, note }
}

function scheduleChange(plan: SchedulePlan, now: Date): Change {
  const { agent, stored, terms, fields } = plan
  const name = `${agent.slug}/${terms.name}`
  return { action: stored ? 'change' : 'add', kind: 'schedule', name, fields, note: noteOn(plan, now) }
}

function noteOn({ agent, stored, terms, pause, renamed }: SchedulePlan, now: Date): MessageKey | undefined {
  if (pause) return renamed ? 'config.note.pauseRenamed' : 'config.note.pauseKept'
  if (!stored) return agent.after.schedulable ? undefined : 'config.note.awaiting'
  if (reopens({ schedule: stored, terms }, now)) return 'config.note.reopened'
  const arrives = stored.pauseReason === 'awaiting_agent' && agent.after.schedulable
  return stored.state === 'paused' && !arrives ? 'config.note.staysPaused' : undefined
}
