import { v7 as newId } from 'uuid'
import { Prisma, type Tx } from '@/lib/db/client'
import type { RegisteredAgent } from '@/lib/protocol/registration'

/** Makes a row to lock for each slug that has none. Slug order keeps two such transactions from deadlocking. */
export async function reserveAgents(tx: Tx, workspaceId: string, slugs: string[], now: Date): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO agents (id, "workspaceId", slug, kind, "displayName", "createdAt", schedulable, "unschedulableReason",
      "capabilityChangedAt", startable)
    SELECT id, ${workspaceId}::uuid, slug, 'remote', slug, ${now}, false, 'not_registered', ${now}, false
    FROM unnest(${slugs.map(() => newId())}::uuid[], ${slugs}::text[]) AS sent (id, slug)
    ORDER BY slug
    ON CONFLICT ("workspaceId", slug) DO NOTHING`
}

export interface StoredRegistration {
  id: string
  workspaceId: string
  keyId: string
  address: string
  sealedKey: string | null
  receivedAt: Date
  formDueAt: Date
}

/** Replaces what is known of each agent, and leaves its settings alone. */
export async function storeRegisteredAgents(
  tx: Tx,
  from: StoredRegistration,
  agents: RegisteredAgent[],
): Promise<void> {
  // A call that failed, or that went to another address, says nothing of an agent that has just registered.
  const stillReachable = Prisma.sql`agents.reachable AND agents.address = ${from.address}`
  await tx.$executeRaw`
    UPDATE agents SET
      "displayName" = sent."displayName", description = sent.description, version = sent.version,
      "capabilityChangedAt" = CASE WHEN agents.schedulable = sent.schedulable AND agents."registeredAt" IS NOT NULL
        THEN agents."capabilityChangedAt" ELSE ${from.receivedAt} END,
      schedulable = sent.schedulable, "unschedulableReason" = sent."unschedulableReason",
      "unschedulableDetail" = sent."unschedulableDetail", startable = sent.startable,
      "timeoutSeconds" = sent."timeoutSeconds", "syncAction" = sent."syncAction", "canStop" = sent."canStop",
      "offersOutputs" = sent."offersOutputs",
      "hasForm" = sent."hasForm", "billingCatalog" = sent."billingCatalog", "controllerUrl" = sent."controllerUrl",
      "keyId" = ${from.keyId}, "registrationId" = ${from.id}::uuid, "registeredAt" = ${from.receivedAt},
      address = ${from.address}, "sealedKey" = ${from.sealedKey},
      form = CASE WHEN sent."hasForm" THEN agents.form END,
      "formLoadedAt" = CASE WHEN sent."hasForm" THEN agents."formLoadedAt" END,
      "formDueAt" = CASE WHEN sent."hasForm" THEN ${from.formDueAt}::timestamptz END,
      reachable = CASE WHEN ${stillReachable} THEN true END,
      "reachableChangedAt" = CASE WHEN ${stillReachable} THEN agents."reachableChangedAt" END
    FROM jsonb_to_recordset(${JSON.stringify(agents)}::jsonb) AS sent (
      slug text, "displayName" text, description text, version text, schedulable boolean, "unschedulableReason" text,
      "unschedulableDetail" text, startable boolean, "timeoutSeconds" int, "syncAction" text, "canStop" boolean,
      "offersOutputs" boolean, "hasForm" boolean, "billingCatalog" jsonb, "controllerUrl" text)
    WHERE agents."workspaceId" = ${from.workspaceId}::uuid AND agents.slug = sent.slug`
}

export interface DueForm {
  agentId: string
  workspaceSlug: string
  missionId: string | null
  userId: string | null
}

/**
 * Takes agents whose form is due and that have a schedule, or a stored form that may be out of date. Each is put off
 * for as long as it has been registered, within the bounds, which doubles the wait after every failed load.
 */
export function claimDueForms(
  tx: Tx,
  now: Date,
  { most, minWaitMs, maxWaitMs }: { most: number; minWaitMs: number; maxWaitMs: number },
): Promise<DueForm[]> {
  return tx.$queryRaw<DueForm[]>`
    WITH due AS (
      SELECT agents.id, workspaces.slug, schedule."missionId", schedule."actorId"
      FROM agents
      JOIN workspaces ON workspaces.id = agents."workspaceId"
      LEFT JOIN LATERAL (
        SELECT "missionId", "actorId" FROM schedules
        WHERE "agentId" = agents.id AND state <> 'ended' AND "deletedAt" IS NULL LIMIT 1
      ) AS schedule ON true
      WHERE agents."formDueAt" <= ${now} AND (schedule."missionId" IS NOT NULL OR agents."formLoadedAt" IS NOT NULL)
      ORDER BY agents."formDueAt" LIMIT ${most}
      FOR NO KEY UPDATE OF agents SKIP LOCKED
    )
    UPDATE agents SET "formDueAt" = ${now}::timestamptz + LEAST(
      GREATEST(${now}::timestamptz - "registeredAt", ${minWaitMs}::int * interval '1 ms'),
      ${maxWaitMs}::int * interval '1 ms')
    FROM due WHERE agents.id = due.id
    RETURNING due.id AS "agentId", due.slug AS "workspaceSlug", due."missionId", due."actorId" AS "userId"`
}
