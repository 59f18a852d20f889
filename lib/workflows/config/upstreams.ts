import { groupBy, partition } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Schedule, Tx } from '@/lib/db/client'
import type { DeclaredAgent, DeclaredSchedule } from './declared'
import { type Fault, fault, fold, quoted } from './problems'

// In a file, `after` names one of the file's schedules. Once it is read, that is always its full name, `agent/name`.

/** A declared schedule under its full name. */
export interface Upstream {
  id: string
  name: string
  deleted: boolean
}

export function fullNameOf(slug: string, { name }: { name: string }): string {
  return `${slug}/${name}`
}

function listSchedules(agents: DeclaredAgent[]): { slug: string; fullName: string; schedule: DeclaredSchedule }[] {
  return agents.flatMap(({ slug, schedules }) =>
    schedules.map((schedule) => ({ slug, fullName: fullNameOf(slug, schedule), schedule })),
  )
}

/** Gives each `after` its full name. A short one means the agent's own schedule, or else the only one so named. */
export function resolveUpstreams(agents: DeclaredAgent[]): Fault[] {
  const all = listSchedules(agents)
  const byFullName = new Map(all.map((each) => [fold(each.fullName), each]))
  const byName = groupBy(all, ({ schedule }) => fullNameOf('', { name: fold(schedule.name) }))
  const faults = all.flatMap(({ slug, schedule: { path, timing } }): Fault[] => {
    const name = timing.after
    if (!name) return []
    const exact = byFullName.get(fold(name)) ?? byFullName.get(fold(fullNameOf(slug, { name })))
    const [found, other] = exact ? [exact] : (byName[fullNameOf('', { name: fold(name) })] ?? [])
    const values = { name: quoted(name), fix: found?.fullName ?? '' }
    if (!found || other)
      return [fault([...path, 'after'], `timing.refusal.${found ? 'ambiguous' : 'unknown'}Name`, values)]
    timing.after = found.fullName
    return []
  })
  return faults.length > 0 ? faults : cycleFaults(agents)
}

/** One fault for each cycle. */
export function cycleFaults(agents: DeclaredAgent[]): Fault[] {
  const schedules = new Map(listSchedules(agents).map(({ fullName, schedule }) => [fold(fullName), schedule]))
  const reachedFrom = new Map<DeclaredSchedule, DeclaredSchedule>()
  return [...schedules.values()].flatMap((origin) => {
    let step: DeclaredSchedule | undefined = origin
    if (reachedFrom.has(origin)) return []
    for (; step && !reachedFrom.has(step); step = schedules.get(fold(step.timing.after ?? '')))
      reachedFrom.set(step, origin)
    return step && reachedFrom.get(step) === origin ? fault([...step.path, 'after'], 'timing.refusal.cycle') : []
  })
}

interface Identities {
  /** Full names by id. */
  names: Map<string, string>
  idOf(fullName: string): string | undefined
}

/** Gives each schedule that is not among the stored ones an id at once, since another may be about to follow it. */
export function identifySchedules(agents: DeclaredAgent[], stored: Upstream[]): Identities {
  const [deleted, live] = partition(stored, (each) => each.deleted)
  const written = listSchedules(agents).map(({ fullName: name }) => ({ id: newId(), name }))
  const ids = new Map([...deleted, ...written, ...live].map(({ id, name }) => [fold(name), id]))
  const idOf = (fullName: string): string | undefined => ids.get(fold(fullName))
  const renamed = written.map(({ id, name }) => ({ id: idOf(name) ?? id, name }))
  return { names: new Map([...stored, ...renamed].map(({ id, name }) => [id, name])), idOf }
}

/** The declared schedules, and the deleted ones that these still follow. Nothing is read if none follows another. */
export async function loadUpstreams(
  tx: Tx,
  workspaceId: string,
  file: DeclaredAgent[],
  stored: Pick<Schedule, 'after'>[],
): Promise<Upstream[]> {
  const followed = stored.flatMap(({ after }) => after ?? [])
  if (followed.length === 0 && !listSchedules(file).some(({ schedule }) => schedule.timing.after)) return []
  return tx.$queryRaw`
    SELECT s.id, agents.slug || '/' || s.name AS name, s."deletedAt" IS NOT NULL AS deleted
    FROM schedules s JOIN agents ON agents.id = s."agentId"
    WHERE s."workspaceId" = ${workspaceId}::uuid AND s.declared AND (s."deletedAt" IS NULL OR s.id = ANY(${followed}::uuid[]))`
}
