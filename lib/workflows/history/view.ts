import { keyBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { inWords } from '@/lib/base/refusal'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { loadStartConditions } from '@/lib/subjects/agents/start-conditions'
import { whyNotStart } from '@/lib/subjects/agents/start-guards'
import { selectBlockers } from '@/lib/subjects/runs/blocker-sql'
import { viewCost } from '@/lib/subjects/runs/cost'
import { filledInput } from '@/lib/subjects/runs/filled-input'
import { isRetry } from '@/lib/subjects/runs/life/retry'
import { summarizeRequest } from '@/lib/subjects/runs/requests/view'
import type { ListedRow, RunRow } from '@/lib/subjects/runs/row'
import { whyNotApprove, whyNotRelease, whyNotRerun, whyNotStop } from '@/lib/subjects/runs/rules'
import type { RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import { describeRun, describeStopFailure } from '@/lib/subjects/runs/sentence'
import { isFinal, isWaiting } from '@/lib/subjects/runs/states'
import { selectDraft } from '@/lib/subjects/runs/trace'
import { selectRetriesOf } from '@/lib/subjects/schedules/retry-sql'
import { viewCases } from './cases'
import { accessToRuns } from './find'
import { otherInputOf, outcomeOfApproval } from './offers'
import { loadOpenRequests, viewRequestsOf } from './requests'

export async function viewRuns(studio: Studio, actor: Actor, runs: ListedRow[]): Promise<RunView[]> {
  if (runs.length === 0) return []
  const { db, clock } = studio
  const { locale } = actor
  const among = (ids: (string | null)[]): { id: { in: string[] } } => ({
    id: { in: [...new Set(ids)].filter((id) => id !== null) },
  })
  const [accesses, schedules, missions, startConditionsOf, requests, retries, blockers] = await Promise.all([
    accessToRuns(studio, db, actor, runs),
    db.schedule.findMany({
      where: among(runs.map(({ scheduleId }) => scheduleId)),
      select: { id: true, name: true, timezone: true, deletedAt: true },
    }),
    db.mission.findMany({ where: among(runs.map(({ missionId }) => missionId)), select: { id: true, name: true } }),
    loadStartConditions(
      studio,
      db,
      runs.map(({ agentId }) => agentId),
      clock.now(),
    ),
    loadOpenRequests(db, runs),
    selectRetriesOf(db, runs),
    selectBlockers(db, runs),
  ])
  const schedulesById = keyBy(schedules, ({ id }) => id)
  const missionsById = keyBy(missions, ({ id }) => id)

  return accesses.map((access) => {
    const { run, agent } = access
    const { id, scheduleId, missionId, origin, requestedBy, state, reason, attemptCount, tokens, slotCount } = run
    const schedule = schedulesById[scheduleId ?? '']
    const nextTry = retries.find(({ retryOfId }) => retryOfId === id)
    return {
      id,
      scheduleId,
      scheduleName: schedule?.name ?? null,
      scheduleDeleted: Boolean(schedule?.deletedAt),
      timezone: schedule?.timezone ?? null,
      missionId,
      missionName: missionsById[missionId]?.name ?? '',
      agent: agent.slug,
      agentDisplayName: agent.displayName,
      origin,
      requestedBy,
      scheduledFor: toIso(isRetry(run) ? run.repeatedSlot : run.scheduledFor),
      repeatedSlot: toIso(run.repeatedSlot),
      tryNumber: run.tryNumber,
      nextTry: nextTry ? { id: nextTry.id, state: nextTry.state, dueAt: nextTry.dueAt.toISOString() } : null,
      backfillId: run.backfillId,
      missedThrough: toIso(run.missedThrough),
      slotCount,
      dueAt: run.dueAt.toISOString(),
      startedAt: toIso(run.startedAt),
      finishedAt: toIso(run.finishedAt),
      expiresAt: isWaiting(state) ? toIso(run.checkAt) : null,
      state,
      reason,
      message: describeRun(run, locale),
      excerpt: null,
      causeRunId: blockers.get(id) ?? null,
      stoppedBy: run.stoppedBy,
      stoppedAt: toIso(run.stoppedAt),
      jobId: attemptCount > 0 ? id : null,
      attemptCount,
      tokens,
      ...viewCost(run),
      nothingNew: run.nothingNew,
      promptVersion: run.promptVersion,
      provider: run.provider,
      model: run.model,
      stillRunning: run.open && isFinal(state),
      stopping: run.open && run.stopReason !== null && access.driver.stop !== undefined,
      stopProblem: run.open ? describeStopFailure(run, locale) : null,
      requests: (requests[id] ?? []).map((request) => summarizeRequest(access, request, clock.now())),
      blocked: {
        stop: inWords(whyNotStop(access), locale),
        release: inWords(whyNotRelease(access), locale),
        rerun: inWords(
          whyNotStart(access, startConditionsOf(agent.id), clock.now(), missionId) ?? whyNotRerun(access),
          locale,
        ),
        review: inWords(whyNotApprove(access), locale),
      },
    }
  })
}

export async function viewRunInFull(studio: Studio, actor: Actor, run: RunRow): Promise<RunDetail> {
  const [view] = await viewRuns(studio, actor, [run])
  const { timeoutSeconds, retryOfId, result, approved, reviewedBy, reviewedAt, reviewNote } = run
  return {
    ...(view as RunView),
    ...(await viewRequestsOf(studio, actor, run)),
    input: filledInput(run),
    scheduleInput: await otherInputOf(studio.db, actor, run),
    ifApproved: await outcomeOfApproval(studio, actor, run),
    admittedAt: toIso(run.admittedAt),
    timeoutSeconds,
    retryOfId,
    review: reviewedAt && { approved, by: reviewedBy ?? '', at: reviewedAt.toISOString(), note: reviewNote },
    attempts: run.attempts.map((attempt) => ({
      ...attempt,
      message: describeRun({ reason: attempt.failure, detail: attempt.detail }, actor.locale),
    })),
    cases: await viewCases(studio.db, run, actor.locale, studio.clock.now()),
    stepsDropped: run.stepsDropped,
    result,
    draft: run.open && run.model ? await selectDraft(studio.db, run.id) : null,
  }
}
