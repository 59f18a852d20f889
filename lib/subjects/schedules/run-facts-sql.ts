import type { JsonObject } from '@/lib/base/schemas'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import type { RunFacts } from '@/lib/forms/placeholders'
import { lastSuccessOf, mayHavePlaceholder, previousResultOf } from './success-sql'

// In these queries the run is `r`. A run that repeats a slot looks back from that slot.

const SLOT = Prisma.sql`coalesce(r."scheduledFor", r."repeatedSlot")`
const PREVIOUS = previousResultOf(Prisma.sql`r."scheduleId"`, Prisma.sql`coalesce(r."repeatedSlot", 'infinity')`)

const FACTS = Prisma.sql`
  coalesce(${SLOT}, r."dueAt") AS at,
  coalesce(s.timezone, r.timezone, 'UTC') AS timezone,
  ${lastSuccessOf(Prisma.sql`r."scheduleId"`, Prisma.sql`coalesce(${SLOT}, 'infinity')`)} AS "lastSuccessAt",
  s."createdAt" AS "scheduleCreatedAt"`

type StoredFacts = Omit<RunFacts, 'now' | 'previousResult'>

export interface FactsRow extends StoredFacts {
  id: string
  /** How much `selectResultsToFit` would load for the run. Null if its input does not use the previous result. */
  bytes: number | null
}

export function selectRunFacts(tx: Tx, runIds: string[]): Promise<FactsRow[]> {
  return tx.$queryRaw`
    SELECT r.id, ${FACTS},
      CASE WHEN ${mayHavePlaceholder(Prisma.sql`r.input`, 'previousResult')} THEN octet_length(r.input::text)
        + coalesce((SELECT octet_length(result) FROM ${PREVIOUS} previous), 0)
        + coalesce((SELECT octet_length(form::text) FROM agents WHERE id = r."agentId"), 0) END AS bytes
    FROM runs r LEFT JOIN schedules s ON s.id = r."scheduleId" WHERE r.id = ANY(${runIds}::uuid[])`
}

export interface ResultToFit extends Pick<Agent, 'kind' | 'form'> {
  id: string
  input: JsonObject
  result: string | null
}

export function selectResultsToFit(tx: Tx, runIds: string[]): Promise<ResultToFit[]> {
  return tx.$queryRaw`
    SELECT r.id, r.input, a.kind, a.form, (SELECT result FROM ${PREVIOUS} previous)
    FROM runs r JOIN agents a ON a.id = r."agentId" WHERE r.id = ANY(${runIds}::uuid[])`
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

type ScheduleFacts = Pick<RunFacts, 'lastSuccessAt' | 'previousResult'>

/** What the schedule's next run would look back on. */
export async function selectScheduleFacts(tx: Tx, scheduleId: string): Promise<ScheduleFacts> {
  const [id, always] = [Prisma.sql`${scheduleId}::uuid`, Prisma.sql`'infinity'`]
  const [facts] = await tx.$queryRaw<[ScheduleFacts]>`
    SELECT ${lastSuccessOf(id, always)} AS "lastSuccessAt",
      (SELECT result FROM ${previousResultOf(id, always)} previous) AS "previousResult"`
  return facts
}
