import { countBy, isEqual } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { earliest } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx, Workspace } from '@/lib/db/client'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { OPERATOR } from '@/lib/subjects/people/users'
import { newCaps } from './cap-entries'
import { keptDifferences } from './kept-differences'
import { mergeFile, presumeRecord } from './merge'
import { isLeftBehind } from './older-file'
import { changedSince } from './plan-connections'
import { BadConfig, fault, quoted } from './problems'
import type { Config } from './read'
import { reconcile } from './reconcile'
import {
  type FileVersion,
  loadConnectionRecord,
  loadRecord,
  loadSettingsRecord,
  recordOf,
  storeRecord,
  storeSettingsRecord,
} from './start-file'
import { storedEntries } from './stored-entries'

const MAX_LOGGED = 100

/**
 * Applies what has changed in the file of `studio start --config` since a start last applied it. The file is the
 * operator's: it may declare MCP servers, and removes unasked.
 */
export async function applyAtStart(studio: Studio, config: Config, file?: FileVersion): Promise<void> {
  const { db, clock, secrets, log } = studio
  // A time in the future would make every later edit look older.
  const given = file && { ...file, modifiedAt: earliest(new Date(file.modifiedAt), clock.now()).toISOString() }
  const { id: workspaceId, slug: workspace } = await chooseWorkspace(studio, config)
  if (given && (await isLeftBehind(studio, workspaceId, given))) {
    await raiseAlerts(db, clock.now(), [{ kind: 'file_not_applied', workspaceId }])
    const advice = 'Give this node the newer file. To roll back, touch this one and restart, or run studio apply'
    return log.warn({ workspace }, `Config file: not applied, since a running node has applied a newer one. ${advice}`)
  }
  const operator: Actor = {
    ...OPERATOR,
    via: 'host',
    role: 'admin',
    locale: 'en',
    workspaceId,
    workspaceSlug: workspace,
  }
  const consent = { dryRun: false, allowRemovals: true }
  let kept: string[] = []
  const { changes, removals, warnings } = await reconcile(studio, operator, config, consent, async (tx, stored) => {
    const [last, record] = [await loadRecord(tx, secrets, workspaceId), recordOf(config.agents)]
    const current = storedEntries(stored)
    const entries = mergeFile(config.agents, last ?? presumeRecord(config.agents, current), current)
    kept = keptDifferences(config.agents, entries)
    const lastConnections = await loadConnectionRecord(tx, secrets, workspaceId)
    const connections = config.connections.map(({ path: _, ...connection }) => connection)
    const {
      currency: lastCurrency,
      caps: lastCaps = [],
      version: lastVersion,
    } = await loadSettingsRecord(tx, workspaceId)
    // A later copy of the same file is no newer.
    const version = given?.digest === lastVersion?.digest ? lastVersion : given
    const isSameCurrency = isEqual(lastCurrency, config.currency)
    const isSame =
      version === lastVersion &&
      isSameCurrency &&
      isEqual(lastCaps, config.caps) &&
      isEqual(last, record) &&
      isEqual(lastConnections, connections)
    async function storeRecords(tx: Tx): Promise<void> {
      await storeRecord(tx, secrets, workspaceId, record, connections)
      await storeSettingsRecord(tx, workspaceId, { currency: config.currency, caps: config.caps, version })
    }
    return {
      entries,
      connections: changedSince(config.connections, lastConnections),
      mayDeclareServer: () => true,
      currency: isSameCurrency ? undefined : config.currency,
      caps: newCaps(config.caps, lastCaps),
      storeAlso: isSame ? undefined : storeRecords,
    }
  })
  for (const { message, ...place } of warnings) log.warn(place, `Config file: ${message}`)
  if (kept.length > 0) {
    log.warn(
      { count: kept.length, kept: kept.slice(0, MAX_LOGGED) },
      'Config file: Studio keeps values that were set elsewhere. To replace them with the file’s, run studio apply',
    )
  }
  const counts = countBy(changes, ({ action }) => action)
  log.info({ workspace, changes: counts, removals }, 'Applied the config file')
}

async function chooseWorkspace({ db }: Studio, { workspace: name, locate }: Config): Promise<Workspace> {
  const all = await db.workspace.findMany({ orderBy: { slug: 'asc' } })
  const [chosen, another] = all.filter(({ slug }) => !name || slug === name)
  if (chosen && !another) return chosen
  const cause = all.length === 0 ? 'noWorkspace' : name ? 'unknownWorkspace' : 'whichWorkspace'
  const values = { name: name ?? '', known: quoted(all.map(({ slug }) => slug).join(', ')) }
  throw new BadConfig([locate(fault(['workspace'], `config.stored.${cause}`, values))])
}
