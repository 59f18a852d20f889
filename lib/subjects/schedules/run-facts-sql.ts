import type { JsonObject } from '@/lib/base/schemas'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import type { ResultName, RunFacts } from '@/lib/forms/placeholders'
import { lastSuccessOf, mayHavePlaceholder, previousResultOf } from './success-sql'
import { MAY_READ_UPSTREAM } from './upstream-sql'

// In these queries the run is `r`. A run that repeats a slot looks back from that slot.

const SLOT = Prisma.sql`coalesce(r."scheduledFor", r."repeatedSlot")`
const LOOKS_BACK_FROM = Prisma.sql`coalesce(r."repeatedSlot", 'infinity')`
const PREVIOUS = previousResultOf(Prisma.sql`r."scheduleId"`, LOOKS_BACK_FROM)

/** The latest result of the schedule that `s` follows, if `s` may read it. */
function latestUpstream(before: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`CASE WHEN ${MAY_READ_UPSTREAM}
    THEN (SELECT result FROM ${previousResultOf(Prisma.sql`s.after`, before)} latest) END`
}

/** A run that somebody started by hand follows no run, so it gets the latest result. */
const UPSTREAM = Prisma.sql`CASE WHEN r."upstreamRunId" IS NULL THEN ${latestUpstream(LOOKS_BACK_FROM)}
  ELSE (SELECT result FROM runs WHERE id = r."upstreamRunId") END`

function uses(name: ResultName): Prisma.Sql {
  return mayHavePlaceholder(Prisma.sql`r.input`, name)
}

const PREVIOUS_IF_USED = Prisma.sql`CASE WHEN ${uses('previousResult')} THEN (SELECT result FROM ${PREVIOUS} previous) END`
const UPSTREAM_IF_USED = Prisma.sql`CASE WHEN ${uses('upstreamResult')} THEN ${UPSTREAM} END`

const FACTS = Prisma.sql`
  coalesce(${SLOT}, r."dueAt") AS at,
  coalesce(s.timezone, r.timezone, 'UTC') AS timezone,
  ${lastSuccessOf(Prisma.sql`r."scheduleId"`, Prisma.sql`coalesce(${SLOT}, 'infinity')`)} AS "lastSuccessAt",
  s."createdAt" AS "scheduleCreatedAt"`

type StoredFacts = Omit<RunFacts, 'now' | ResultName>

export interface FactsRow extends StoredFacts {
  id: string
  /** How much `selectResultsToFit` would load for the run. Null if its input uses no result. */
  bytes: number | null
}

export function selectRunFacts(tx: Tx, runIds: string[]): Promise<FactsRow[]> {
  return tx.$queryRaw`
    SELECT r.id, ${FACTS},
      CASE WHEN ${uses('previousResult')} OR ${uses('upstreamResult')} THEN octet_length(r.input::text)
        + coalesce(octet_length(${PREVIOUS_IF_USED}), 0) + coalesce(octet_length(${UPSTREAM_IF_USED}), 0)
        + coalesce((SELECT octet_length(form::text) FROM agents WHERE id = r."agentId"), 0) END AS bytes
    FROM runs r LEFT JOIN schedules s ON s.id = r."scheduleId" WHERE r.id = ANY(${runIds}::uuid[])`
}

export interface ResultToFit extends Pick<Agent, 'kind' | 'form'>, Record<ResultName, string | null> {
  id: string
  input: JsonObject
}

export function selectResultsToFit(tx: Tx, runIds: string[]): Promise<ResultToFit[]> {
  return tx.$queryRaw`
    SELECT r.id, r.input, a.kind, a.form, ${PREVIOUS_IF_USED} AS "previousResult", ${UPSTREAM_IF_USED} AS "upstreamResult"
    FROM runs r JOIN agents a ON a.id = r."agentId" LEFT JOIN schedules s ON s.id = r."scheduleId"
    WHERE r.id = ANY(${runIds}::uuid[])`
}

export interface BriefingFacts extends StoredFacts {
  hasSlot: boolean
  includePreviousResult: boolean
  previousResult: string | null
  previousResultAt: Date | null
}

export async function selectBriefingFacts(tx: Tx, runId: string): Promise<BriefingFacts> {
  const [facts] = await tx.$queryRaw<[BriefingFacts]>`
    SELECT ${FACTS}, ${SLOT} IS NOT NULL AS "hasSlot", s."includePreviousResult" IS TRUE AS "includePreviousResult",
      previous.result AS "previousResult", previous."dueAt" AS "previousResultAt"
    FROM runs r LEFT JOIN schedules s ON s.id = r."scheduleId"
    LEFT JOIN LATERAL (SELECT * FROM ${PREVIOUS} latest WHERE s."includePreviousResult") previous ON true
    WHERE r.id = ${runId}::uuid`
  return facts
}

type ScheduleFacts = Pick<RunFacts, 'lastSuccessAt' | ResultName>

/** What the schedule's next run would look back on. */
export async function selectScheduleFacts(tx: Tx, scheduleId: string): Promise<ScheduleFacts> {
  const [id, always] = [Prisma.sql`${scheduleId}::uuid`, Prisma.sql`'infinity'`]
  const [facts] = await tx.$queryRaw<[ScheduleFacts]>`
    SELECT ${lastSuccessOf(id, always)} AS "lastSuccessAt",
      (SELECT result FROM ${previousResultOf(id, always)} previous) AS "previousResult",
      (SELECT ${latestUpstream(always)} FROM schedules s WHERE s.id = ${id}) AS "upstreamResult"`
  return facts
}
