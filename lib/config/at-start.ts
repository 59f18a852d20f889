import { countBy } from 'es-toolkit'
import type { Actor } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'
import type { Workspace } from '@/lib/db/client'
import { OPERATOR } from '@/lib/people/users'
import { reconcile } from './apply'
import { BadConfig, fault, quoted } from './problems'
import type { Config } from './read'

/** Applies the file of `studio start --config`. It is the operator's: it may declare MCP servers, and removes unasked. */
export async function applyAtStart(studio: Studio, config: Config): Promise<void> {
  const { id: workspaceId, slug: workspaceSlug } = await chooseWorkspace(studio, config)
  const operator: Actor = { ...OPERATOR, via: 'host', role: 'admin', locale: 'en', workspaceId, workspaceSlug }
  const { changes, removals, warnings } = await reconcile(studio, operator, config, {
    dryRun: false,
    allowRemovals: true,
  })
  for (const { message, ...place } of warnings) studio.log.warn(place, `Config file: ${message}`)
  const counts = countBy(changes, ({ action }) => action)
  studio.log.info({ workspace: workspaceSlug, changes: counts, removals }, 'Applied the config file')
}

async function chooseWorkspace({ db }: Studio, { workspace: name, locate }: Config): Promise<Workspace> {
  const all = await db.workspace.findMany({ orderBy: { slug: 'asc' } })
  const [chosen, another] = all.filter(({ slug }) => !name || slug === name)
  if (chosen && !another) return chosen
  const cause = all.length === 0 ? 'noWorkspace' : name ? 'unknownWorkspace' : 'whichWorkspace'
  const values = { name: name ?? '', known: quoted(all.map(({ slug }) => slug).join(', ')) }
  throw new BadConfig([locate(fault(['workspace'], `config.stored.${cause}`, values))])
}
