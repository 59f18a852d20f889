import { later, MINUTE, startOfUtcDay } from '@/lib/base/time'
import {
  type Agent,
  type BuiltinJob,
  type ConversationEntry,
  Prisma,
  type Run,
  type RunStep,
  type Tx,
} from '@/lib/db/client'
import { anyOf, columnList } from '@/lib/db/rows'
import type { Limits } from '@/lib/subjects/agents/limits'
import type { Load } from './grants'

/** A request to stop is stored in the run before the driver is called, so every node can read it there. */
export const STOP_WANTED = Prisma.sql`(NOT r.open OR r."stopReason" IS NOT NULL)`

export interface JobStatus {
  runId: string
  holder: string | null
  stopWanted: boolean
}

/** A job that another node has ended is missing from the result. */
export function selectJobStatuses(tx: Tx, runIds: string[]): Promise<JobStatus[]> {
  return tx.$queryRaw`
    SELECT j."runId", j.holder, ${STOP_WANTED} AS "stopWanted"
    FROM builtin_jobs j JOIN runs r ON r.id = j."runId" WHERE j."runId" = ANY(${runIds}::uuid[])`
}

export interface JobState extends Pick<Run, 'workspaceId' | 'missionId'> {
  holder: string | null
  stopWanted: boolean
  reservedTokens: number
  /** These two are decimals, as text. */
  reservedCost: string | null
  usageCost: string | null
  /** Whether its workspace or its mission has a monthly cap. */
  capped: boolean
}

export interface AgentState
  extends Pick<Agent, 'id' | 'workspaceId' | 'maxCostPerRun' | keyof Limits>,
    Pick<Load, 'recentActions' | 'oldestActionAt'> {
  tokensToday: number
  /** By its jobs, for their model calls under way. */
  reservedTokens: number
  /** Those of the given jobs that still exist, by run id. */
  jobs: Record<string, JobState>
}

/** All that decides whether these jobs may make a call. */
export function selectAgentStates(
  tx: Tx,
  jobs: Pick<BuiltinJob, 'runId' | 'agentId'>[],
  now: Date,
): Promise<AgentState[]> {
  return tx.$queryRaw`
    SELECT a.id, a."workspaceId", a."maxActionsPerMinute", a."maxTokensPerDay", a."maxConcurrentTasks",
      a."maxCostPerRun", actions.*,
      coalesce((SELECT tokens FROM token_days WHERE "agentId" = a.id AND day = ${startOfUtcDay(now)}), 0) AS "tokensToday",
      (SELECT coalesce(sum("reservedTokens"), 0)::float FROM builtin_jobs WHERE "agentId" = a.id) AS "reservedTokens",
      (SELECT coalesce(json_object_agg(
          j."runId", json_build_object(
            'holder', j.holder, 'reservedTokens', j."reservedTokens", 'stopWanted', ${STOP_WANTED},
            'reservedCost', j."reservedCost"::text, 'usageCost', r."usageCost"::text,
            'workspaceId', r."workspaceId", 'missionId', r."missionId", 'capped', coalesce(
              (SELECT "maxCostPerMonth" FROM workspaces WHERE id = r."workspaceId"),
              (SELECT "maxCostPerMonth" FROM missions WHERE id = r."missionId")) IS NOT NULL)), '{}')
        FROM builtin_jobs j JOIN runs r ON r.id = j."runId"
        WHERE j."runId" = ANY(${jobs.map(({ runId }) => runId)}::uuid[]) AND j."agentId" = a.id) AS jobs
    FROM agents a, LATERAL (
      SELECT count(*)::int AS "recentActions", min(at) AS "oldestActionAt" FROM agent_actions
      WHERE "agentId" = a.id AND at > ${later(now, -MINUTE)} AND at <= ${later(now, MINUTE)}) actions
    WHERE a.id = ANY(${jobs.map(({ agentId }) => agentId)}::uuid[])`
}

/** The dollars that model calls under way hold, but for those of these runs, by workspace and by mission. */
export async function selectReservedCosts(tx: Tx, exceptRunIds: string[]): Promise<Map<string, Prisma.Decimal>> {
  const sums = await tx.$queryRaw<{ id: string; cost: Prisma.Decimal }[]>`
    SELECT subject.id, sum("reservedCost") AS cost
    FROM builtin_jobs, LATERAL (SELECT unnest(ARRAY["workspaceId", "missionId"]) AS id FROM runs WHERE id = "runId") subject
    WHERE "reservedCost" > 0 AND NOT ${anyOf('runId', exceptRunIds)} GROUP BY 1`
  return new Map(sums.map(({ id, cost }) => [id, cost]))
}

export interface JobWrites {
  entries: ConversationEntry[]
  steps: Partial<RunStep>[]
  reservations: Pick<BuiltinJob, 'runId' | 'reservedTokens' | 'reservedCost'>[]
  runs: Pick<Run, 'id' | 'promptVersion' | 'provider' | 'model'>[]
}

const STEP_COLUMNS = Object.values(Prisma.RunStepScalarFieldEnum)

/** Writes to the four tables in one statement, which names only those that have rows to write. */
export async function writeJobs(tx: Tx, { entries, steps, reservations, runs }: JobWrites): Promise<void> {
  const records = (table: string, rows: object[]): Prisma.Sql =>
    Prisma.sql`json_populate_recordset(NULL::${Prisma.raw(table)}, ${JSON.stringify(rows)}::json)`
  const parts = [
    entries.length > 0 &&
      Prisma.sql`entries AS (
        INSERT INTO conversation_entries SELECT * FROM ${records('conversation_entries', entries)} ON CONFLICT DO NOTHING)`,
    steps.length > 0 &&
      Prisma.sql`steps AS (
        INSERT INTO run_steps SELECT * FROM ${records('run_steps', steps)} ON CONFLICT ("runId", number)
        DO UPDATE SET (${columnList(STEP_COLUMNS)}) = ROW(${columnList(STEP_COLUMNS, 'excluded.')}))`,
    reservations.length > 0 &&
      Prisma.sql`reservations AS (
        UPDATE builtin_jobs SET "reservedTokens" = given."reservedTokens", "reservedCost" = given."reservedCost"
        FROM ${records('builtin_jobs', reservations)} given WHERE builtin_jobs."runId" = given."runId")`,
    runs.length > 0 &&
      Prisma.sql`models AS (
        UPDATE runs SET "promptVersion" = given."promptVersion", provider = given.provider, model = given.model
        FROM ${records('runs', runs)} given WHERE runs.id = given.id)`,
  ].filter((part) => part !== false)
  if (parts.length > 0) await tx.$executeRaw`WITH ${Prisma.join(parts)} SELECT`
}

export type Draft = Pick<RunStep, 'runId' | 'number' | 'answer'>

/** A step that is locked is being ended, so its draft is not needed. Skipping it also rules out a deadlock. */
export async function writeDrafts(tx: Tx, drafts: Draft[]): Promise<void> {
  await tx.$executeRaw`
    UPDATE run_steps SET answer = drafts.answer
    FROM (
      SELECT "runId", number, given.answer
      FROM json_populate_recordset(NULL::run_steps, ${JSON.stringify(drafts)}::json) given
        JOIN run_steps step USING ("runId", number)
      WHERE step.status = 'running' FOR UPDATE OF step SKIP LOCKED) drafts
    WHERE run_steps."runId" = drafts."runId" AND run_steps.number = drafts.number`
}
