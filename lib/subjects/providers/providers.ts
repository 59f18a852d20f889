import { isEqual } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, adminOnly, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid, StudioError } from '@/lib/base/errors'
import { afterName, BY_NAME, namePosition, namePositionSchema, readCursor, toPage } from '@/lib/base/paging'
import { looksLikeOllama, type ProviderKind } from '@/lib/base/provider-kinds'
import { enforce, inWords, type Refusal } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Prisma, Provider, Tx } from '@/lib/db/client'
import { withoutGaps } from '@/lib/protocol/text'
import { lockMembers } from '@/lib/subjects/access/locks'
import { type AuditVerb, audit, type Change } from '@/lib/subjects/audit/record'
import { checkOptions, checkPrices, readApiKey, readBaseUrl } from './input'
import {
  type createProviderSchema,
  MAX_PROVIDERS,
  type Prices,
  type ProviderList,
  type ProviderView,
  type updateProviderSchema,
} from './schemas'
import { type ProviderUse, selectProviderUses } from './sql'

type Edit = z.output<typeof updateProviderSchema>

export async function listProviders(
  { db, settings: { ai } }: Studio,
  actor: Actor,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<ProviderList> {
  const where = { workspaceId: actor.workspaceId, ...afterName(readCursor(cursor, namePositionSchema)) }
  const providers = await db.provider.findMany({ where, orderBy: BY_NAME, take: limit + 1 })
  const { items, nextCursor } = toPage(providers, limit, namePosition)
  const uses = await selectProviderUses(db, actor.workspaceId)
  return {
    items: items.map((provider) => viewProvider(actor, provider, uses.get(provider.name))),
    nextCursor,
    default: ai
      ? { kind: ai.provider, model: ai.model, ollama: looksLikeOllama({ name: '', baseUrl: ai.baseUrl ?? null }) }
      : null,
    blocked: { add: inWords(await whyNotAdd(db, actor), actor.locale), test: inWords(adminOnly(actor), actor.locale) },
  }
}

export async function getProvider({ db }: Studio, actor: Actor, { id }: { id: string }): Promise<ProviderView> {
  const provider = await findProvider(db, actor, id)
  return viewProvider(actor, provider, await useOf(db, provider))
}

export async function createProvider(
  studio: Studio,
  actor: Actor,
  { name, kind, baseUrl, apiKey, prices = {}, options = {} }: z.output<typeof createProviderSchema>,
  commit: Commit,
): Promise<ProviderView> {
  requireAdmin(actor)
  const { workspaceId } = actor
  const data = {
    workspaceId,
    name,
    kind,
    baseUrl: readBaseUrl(kind, baseUrl),
    sealedKey: sealKey(studio, apiKey),
    prices: checkPrices(prices),
    options: checkOptions(options) as Prisma.InputJsonObject,
    updatedAt: studio.clock.now(),
  }
  return commit(async (tx) => {
    await lockMembers(tx, workspaceId)
    enforce(await whyNotAdd(tx, actor))
    await requireFreeName(tx, actor, name)
    const provider = await tx.provider.create({ data })
    await audit(tx, actor, data.updatedAt, [auditOf(provider, 'created', { kind, host: hostOf(provider) })])
    return viewProvider(actor, provider, await useOf(tx, provider))
  })
}

export function updateProvider(studio: Studio, actor: Actor, edit: Edit): Promise<ProviderView> {
  return studio.db.$transaction((tx) => editProvider(studio, tx, actor, edit))
}

export async function editProvider(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  { id, base, apiKey, ...requested }: Edit,
): Promise<ProviderView> {
  await lockMembers(tx, actor.workspaceId)
  const before = await findProvider(tx, actor, id)
  requireAdmin(actor)
  const use = await useOf(tx, before)
  const edit = mergeEdit(requested, base, before)
  const { name = before.name, kind = before.kind as ProviderKind } = edit
  if (name !== before.name) {
    // Agents and studio.yaml know a provider by its name.
    if (use) throw new StudioError('conflict', 'providers.errors.renameInUse', { field: 'name', values: { ...use } })
    await requireFreeName(tx, actor, name, id)
  }
  const baseUrl = readBaseUrl(kind, edit.baseUrl === undefined ? before.baseUrl : edit.baseUrl)
  // Otherwise an admin could learn the key by having it sent to a server of their own.
  if (before.sealedKey && apiKey === undefined && (kind !== before.kind || baseUrl !== before.baseUrl)) {
    throw invalid('apiKey', 'providers.errors.keyAgain')
  }
  // A key that was typed for one address must not go to another, which someone else stored meanwhile.
  const seen = { kind, baseUrl, ...withoutGaps(base ?? {}), ...withoutGaps(requested) }
  if (apiKey && (seen.kind !== kind || readBaseUrl(kind, seen.baseUrl) !== baseUrl)) {
    throw new StudioError('conflict', 'providers.errors.addressChanged', { field: 'apiKey' })
  }

  const now = studio.clock.now()
  const after = await tx.provider.update({
    where: { id },
    data: {
      name,
      kind,
      baseUrl,
      sealedKey: apiKey === undefined ? undefined : sealKey(studio, apiKey),
      prices: edit.prices && checkPrices(edit.prices),
      options: edit.options && (checkOptions(edit.options) as Prisma.InputJsonObject),
      updatedAt: now,
    },
  })
  const details = describeEdit(before, after)
  if (Object.keys(details).length > 0) await audit(tx, actor, now, [auditOf(after, 'edited', details)])
  return viewProvider(actor, after, await useOf(tx, after))
}

export function deleteProvider({ db, clock }: Studio, actor: Actor, { id }: { id: string }): Promise<ProviderView> {
  return db.$transaction(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    const provider = await findProvider(tx, actor, id)
    enforce(whyNotDelete(actor, await useOf(tx, provider)))
    await tx.provider.delete({ where: { id } })
    await audit(tx, actor, clock.now(), [auditOf(provider, 'deleted')])
    return viewProvider(actor, provider)
  })
}

export async function findProvider(tx: Tx, { workspaceId }: Actor, id: string): Promise<Provider> {
  const provider = await tx.provider.findFirst({ where: { id, workspaceId } })
  if (!provider) throw new StudioError('not_found', 'providers.errors.notFound')
  return provider
}

function sealKey({ secrets }: Studio, text: string | null | undefined): string | null {
  const key = readApiKey(text)
  return key && secrets.seal(key)
}

async function useOf(tx: Tx, { workspaceId, name }: Provider): Promise<ProviderUse | undefined> {
  return (await selectProviderUses(tx, workspaceId)).get(name)
}

/** The members must be locked. */
async function requireFreeName(tx: Tx, { workspaceId }: Actor, name: string, exceptId?: string): Promise<void> {
  const others = await tx.provider.findMany({ where: { workspaceId, id: { not: exceptId } }, select: { name: true } })
  if (others.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw new StudioError('conflict', 'providers.errors.nameTaken', { field: 'name' })
  }
}

async function whyNotAdd(tx: Tx, actor: Actor): Promise<Refusal> {
  const isFull = (await tx.provider.count({ where: { workspaceId: actor.workspaceId } })) >= MAX_PROVIDERS
  const tooMany = new StudioError('conflict', 'providers.errors.tooMany', { values: { most: MAX_PROVIDERS } })
  return adminOnly(actor) ?? (isFull ? tooMany : null)
}

function whyNotDelete(actor: Actor, use: ProviderUse | undefined): Refusal {
  const inUse = use ? new StudioError('conflict', 'providers.errors.deleteInUse', { values: { ...use } }) : null
  return adminOnly(actor) ?? inUse
}

/** The rest of an address may hold a secret. */
function hostOf({ baseUrl }: Provider): string | null {
  return baseUrl && new URL(baseUrl).host
}

function describeEdit(before: Provider, after: Provider): JsonObject {
  const changed = (field: keyof Provider): boolean => !isEqual(before[field], after[field])
  const shown = (['name', 'kind', 'prices'] as const).filter(changed)
  return {
    ...Object.fromEntries(shown.map((field) => [field, { from: before[field], to: after[field] }])),
    ...(changed('baseUrl') && { host: { from: hostOf(before), to: hostOf(after) } }),
    ...(changed('options') && { optionsReplaced: true }),
    ...(changed('sealedKey') && { keyReplaced: true }),
  }
}

function auditOf({ workspaceId, id, name }: Provider, verb: AuditVerb<'provider'>, details?: JsonObject): Change {
  return { workspaceId, action: `provider.${verb}`, subjectId: id, subjectName: name, details }
}

function viewProvider(actor: Actor, provider: Provider, use?: ProviderUse): ProviderView {
  const isAdmin = actor.role === 'admin'
  return {
    id: provider.id,
    name: provider.name,
    kind: provider.kind as ProviderKind,
    baseUrl: isAdmin ? provider.baseUrl : null,
    hasKey: provider.sealedKey !== null,
    prices: provider.prices as Prices,
    options: isAdmin ? (provider.options as JsonObject) : {},
    agentCount: use?.count ?? 0,
    ollama: looksLikeOllama(provider),
    updatedAt: provider.updatedAt.toISOString(),
    blocked: {
      edit: inWords(adminOnly(actor), actor.locale),
      delete: inWords(whyNotDelete(actor, use), actor.locale),
    },
  }
}
