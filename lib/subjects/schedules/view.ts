import { attempt, groupBy, keyBy, pick } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { inWords } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Schedule } from '@/lib/db/client'
import { loadStartConditions } from '@/lib/subjects/agents/start-conditions'
import type { StartConditions } from '@/lib/subjects/agents/start-guards'
import { whyNotStart } from '@/lib/subjects/agents/start-guards'
import { selectRecentRuns } from '@/lib/subjects/runs/sql'
import { describeTiming } from '@/lib/timing/describe'
import { loadConditions } from './conditions'
import { deliverWarnings, loadResultWebhooks, type ResultWebhooks } from './deliver-rules'
import { deliverOf } from './deliver-schemas'
import { accessToSchedules } from './find'
import { type Forecast, resumesAt } from './forecast'
import { describeHindrance, labelHindrance } from './hindrance'
import { policiesExcept } from './policies'
import { retryOf } from './retry-policy'
import { type ScheduleAccess, whyNotDelete, whyNotEdit, whyNotPause, whyNotResume, whyNotRunNow } from './rules'
import type { ScheduleView } from './schemas'
import { describeCurrentPause, troubleOf } from './trouble'
import { nextRunOf, nextSkipOf } from './upcoming'
import { loadUpstreamNames } from './upstream'

const RECENT_RUNS = 12
const SHOWN_AS_STORED = [
  'id',
  'name',
  'missionId',
  'cron',
  'every',
  'after',
  'timezone',
  'state',
  'pauseReason',
  'failureStreak',
  ...policiesExcept('retry', 'deliver', 'startsAt', 'endsAt'),
] as const

export async function viewSchedules(studio: Studio, actor: Actor, schedules: Schedule[]): Promise<ScheduleView[]> {
  if (schedules.length === 0) return []
  const { db, clock } = studio
  const now = clock.now()
  const { locale } = actor
  const missionIds = [...new Set(schedules.map(({ missionId }) => missionId))]
  const ids = schedules.map(({ id }) => id)
  const webhookIds = schedules.flatMap((schedule) => deliverOf(schedule)?.webhookIds ?? [])
  const [accesses, missions, startConditionsOf, conditions, recent, webhooks, upstreamNames] = await Promise.all([
    accessToSchedules(db, actor, schedules),
    db.mission.findMany({ where: { id: { in: missionIds } }, select: { id: true, name: true } }),
    loadStartConditions(
      studio,
      db,
      schedules.map(({ agentId }) => agentId),
      now,
    ),
    loadConditions(studio, db, schedules, now),
    selectRecentRuns(db, ids, RECENT_RUNS),
    loadResultWebhooks(db, actor.workspaceId, webhookIds),
    loadUpstreamNames(db, actor, schedules),
  ])
  const missionsById = keyBy(missions, ({ id }) => id)
  const runsBySchedule = groupBy(recent, ({ scheduleId }) => scheduleId ?? '')

  return accesses.map((access) => {
    const { schedule, agent } = access
    const runs = runsBySchedule[schedule.id] ?? []
    const afterName = upstreamNames.get(schedule.after ?? '')
    return {
      ...pick(schedule, SHOWN_AS_STORED),
      at: toIso(schedule.at),
      afterName: afterName ?? null,
      input: schedule.input as JsonObject,
      retry: retryOf(schedule),
      ...viewDeliver(studio, schedule, webhooks, locale),
      source: schedule.declared ? 'file' : 'dashboard',
      startsAt: toIso(schedule.startsAt),
      endsAt: toIso(schedule.endsAt),
      createdAt: schedule.createdAt.toISOString(),
      updatedAt: schedule.updatedAt.toISOString(),
      missionName: missionsById[schedule.missionId]?.name ?? '',
      agent: agent.slug,
      agentDisplayName: agent.displayName,
      description:
        attempt(() => describeTiming(schedule, locale, afterName))[1] ?? schedule.cron ?? schedule.every ?? '',
      pause:
        schedule.state === 'paused'
          ? {
              message: describeCurrentPause(schedule, agent.schedulable, locale),
              at: toIso(schedule.pausedAt),
              by: schedule.pausedBy,
              note: schedule.pauseNote,
              until: toIso(resumesAt(schedule)),
              untilZone: schedule.pausedUntilZone,
            }
          : null,
      nextRunAt: toIso(nextRunOf(schedule, conditions, now)?.startAt),
      nextSkip: viewSkip(schedule.state === 'active' ? nextSkipOf(schedule, conditions, now) : null, locale),
      trouble: troubleOf(schedule, locale),
      recentRuns: runs.map(({ id, state, reason, dueAt, slotCount }) => ({
        id,
        state,
        reason,
        slotCount,
        dueAt: dueAt.toISOString(),
      })),
      unfinishedRunId: runs.find(({ open }) => open)?.id ?? null,
      blocked: blockedFor(access, startConditionsOf(agent.id), now),
    }
  })
}

export async function viewSchedule(studio: Studio, actor: Actor, id: string): Promise<ScheduleView> {
  const [view] = await viewSchedules(studio, actor, [await studio.db.schedule.findUniqueOrThrow({ where: { id } })])
  return view as ScheduleView
}

function viewDeliver(
  { settings }: Studio,
  schedule: Schedule,
  webhooks: ResultWebhooks,
  locale: Locale,
): Pick<ScheduleView, 'deliver' | 'deliverWebhooks' | 'deliverWarnings'> {
  const deliver = deliverOf(schedule)
  const existing = deliver?.webhookIds.flatMap((id) => webhooks.get(id) ?? []) ?? []
  const warnings = deliverWarnings(deliver, schedule.missionId, webhooks, Boolean(settings.smtp))
  return {
    deliver,
    deliverWebhooks: existing.map((webhook) => pick(webhook, ['id', 'name', 'format'])),
    deliverWarnings: warnings.map(({ key, values }) => say(locale, key, values)),
  }
}

function viewSkip(skip: Forecast | null, locale: Locale): ScheduleView['nextSkip'] {
  if (!skip?.reason) return null
  const { slot, reason, dayName } = skip
  return {
    at: slot.toISOString(),
    reason,
    note: labelHindrance(reason, locale, dayName),
    message: describeHindrance(reason, locale, dayName),
  }
}

function blockedFor(access: ScheduleAccess, conditions: StartConditions, now: Date): ScheduleView['blocked'] {
  const { actor, schedule } = access
  const { locale } = actor
  const paused = schedule.state === 'paused'
  return {
    edit: inWords(whyNotEdit(access), locale),
    delete: inWords(whyNotDelete(access), locale),
    pause: inWords(
      whyNotPause(access) ?? (paused ? new StudioError('conflict', 'errors.alreadyPaused') : null),
      locale,
    ),
    resume: inWords(whyNotResume(access) ?? (paused ? null : new StudioError('conflict', 'errors.notPaused')), locale),
    trigger: inWords(whyNotRunNow(access) ?? whyNotStart(access, conditions, now, access.schedule.missionId), locale),
  }
}
