import { attempt, isNil, isPlainObject, pick } from 'es-toolkit'
import { z } from 'zod'
import { StudioError } from '@/lib/base/errors'
import { instantSchema, type JsonObject } from '@/lib/base/schemas'
import { readZone } from '@/lib/cron/read'
import { checkInput } from '@/lib/forms/check'
import {
  BUILTIN_FORM,
  MAX_MCP_SERVERS,
  OPEN_FIELDS,
  referencesIn,
  resolveReferences,
} from '@/lib/subjects/agents/builtin-definition'
import { ENDPOINT_KINDS } from '@/lib/subjects/agents/endpoint-schemas'
import { nameKey } from '@/lib/subjects/missions/names'
import { isInputTooLarge } from '@/lib/subjects/schedules/input-size'
import { MAX_INPUT_BYTES } from '@/lib/subjects/schedules/schemas'
import { readTiming, type TypedTiming } from '@/lib/timing/read'
import { ON_DAY_OFF, TIMING_KINDS, type Timing, type TimingKind } from '@/lib/timing/timing'
import { takesReferences } from './connections'
import { scheduleEntrySchema } from './file-schema'
import { type Fault, fault, fold, keyFault, type Path, quoted } from './problems'

const MAX_AGENTS = 10_000
const MAX_SCHEDULES = 20_000

const BUILTIN_ONLY = [...OPEN_FIELDS, 'mcpServers']
/** A remote agent declares these itself. */
const NOT_FOR_REMOTE = ['timeoutSeconds', 'description']
const httpUrlSchema = z.url({ protocol: /^https?$/ })

const typedKindsSchema = z.object(pick(scheduleEntrySchema.shape, TIMING_KINDS))
const SCHEDULE_KEYS = new Set(Object.keys(scheduleEntrySchema.shape))

export interface Circumstances {
  now: Date
  /** Given when Studio starts with the file, the only time that its references can be checked. */
  env?: Record<string, string | undefined>
}

/** The dates and `onDayOff` are among an entry's policies. */
export type DeclaredTiming = Pick<Required<Timing>, TimingKind | 'timezone'>

type Placed = [path: Path, entry: JsonObject]

/** The rules between values. They take the data unchecked, so that a wrong shape elsewhere hides none of them. */
export function* checkRules(data: unknown, circumstances: Circumstances): Generator<Fault> {
  const agents = entriesOf(isPlainObject(data) && data.agents, ['agents'])
  if (agents.length > MAX_AGENTS) return yield fault(['agents'], 'config.rule.tooManyAgents', { max: MAX_AGENTS })
  if (agents.flatMap(schedulesOf).length > MAX_SCHEDULES) {
    return yield fault(['agents'], 'config.rule.tooManySchedules', { max: MAX_SCHEDULES })
  }
  yield* repeatedNames(agents, 'config.rule.agentTwice')
  for (const [list, keyOf] of Object.entries({ providers: fold, toolServers: fold, missions: nameKey })) {
    yield* repeatedNames(entriesOf(isPlainObject(data) && data[list], [list]), 'config.rule.nameTwice', keyOf)
  }
  for (const agent of agents) yield* checkAgent(agent, circumstances)
  for (const [path, text] of textsOf(data, [])) yield* checkReferences(path, text, circumstances)
}

/** A zone in the expression counts as given, and UTC is for an entry that names none. */
export function timingOf(typed: TypedTiming, now: Date): DeclaredTiming {
  const timezone = typed.timezone ?? (/^\W*(CRON_)?TZ=/i.test(typed.cron ?? '') ? null : 'UTC')
  return pick(readTiming({ ...typed, timezone }, now), [...TIMING_KINDS, 'timezone'])
}

function* checkAgent([path, agent]: Placed, { now }: Circumstances): Generator<Fault> {
  const isBuiltin = Object.keys(agent).some((key) => /^system.?prompt$/i.test(key))
  const [kind, secondKind] = ENDPOINT_KINDS.filter((key) => key in agent)
  if (kind && (isBuiltin || secondKind)) yield keyFault([...path, secondKind ?? kind], 'endpoints.errors.oneKind')
  if (!kind && 'scheduledStart' in agent) yield keyFault([...path, 'scheduledStart'], 'endpoints.errors.needsEndpoint')
  const misplaced = isBuiltin ? [] : [...BUILTIN_ONLY, ...(kind ? [] : NOT_FOR_REMOTE)]
  for (const name of misplaced.filter((key) => !isNil(agent[key]))) {
    yield keyFault([...path, name], kind ? 'endpoints.errors.otherKind' : 'config.rule.builtinOnly', {
      name,
      field: name,
      kind: kind ?? 'remote',
    })
  }
  if (isBuiltin && !isNil(agent.tokenPrice)) yield keyFault([...path, 'tokenPrice'], 'errors.builtinTokenPrice')
  if (isPlainObject(agent.mcpServers) && Object.keys(agent.mcpServers).length > MAX_MCP_SERVERS) {
    yield fault([...path, 'mcpServers'], 'config.rule.tooManyServers', { max: MAX_MCP_SERVERS })
  }
  if (isPlainObject(agent.approval) && !isNil(agent.approval.required) && isNil(agent.approval.mode)) {
    yield keyFault([...path, 'approval', 'required'], 'approvals.settings.needsMode')
  }
  if (agent.schedule && agent.schedules) yield keyFault([...path, 'schedules'], 'config.rule.bothSchedules')

  const listed = entriesOf(agent.schedules, [...path, 'schedules'])
  for (const [place, { name }] of listed.length > 1 ? listed : []) {
    if (name === undefined) yield fault(place, 'config.rule.unnamed')
  }
  yield* repeatedNames(listed, 'config.rule.scheduleTwice')
  for (const schedule of schedulesOf([path, agent])) {
    yield* checkTiming(schedule, now)
    yield* checkTask(schedule, isBuiltin)
  }
}

function* checkTiming([path, entry]: Placed, now: Date): Generator<Fault> {
  const { timezone, startsAt, endsAt } = entry
  const zone = typeof timezone === 'string' ? timezone : undefined
  const zoneFaults = zone === undefined ? [] : refusalOf(path, () => readZone(zone))
  yield* zoneFaults
  const kinds = typedKindsSchema.safeParse(entry).data
  // A misspelt key is reported as such, and not also as a missing timing.
  const isMisspelt =
    TIMING_KINDS.every((kind) => !(kind in entry)) && Object.keys(entry).some((key) => !SCHEDULE_KEYS.has(key))
  const onDayOff = ON_DAY_OFF.find((choice) => choice === fold(String(entry.onDayOff)))
  if (kinds && !isMisspelt) {
    yield* refusalOf(path, () => timingOf({ ...kinds, onDayOff, timezone: zoneFaults[0] ? undefined : zone }, now))
  }
  const [start, end] = [startsAt, endsAt].map((instant) => instantSchema.safeParse(instant).data)
  if (start && end && end <= start) yield fault([...path, 'endsAt'], 'config.rule.endsFirst')
}

function refusalOf(path: Path, read: () => unknown): Fault[] {
  const [error] = attempt(read)
  if (error instanceof StudioError)
    return [fault([...path, error.details.field ?? ''], error.key, error.details.values)]
  if (error) throw error
  return []
}

function* checkTask([path, schedule]: Placed, isBuiltin: boolean): Generator<Fault> {
  const { taskPrompt, input } = schedule
  if (isInputTooLarge(isPlainObject(input) ? input : { taskPrompt })) {
    yield fault(path, 'config.rule.inputTooLarge', { kilobytes: MAX_INPUT_BYTES / 1024 })
  }
  if (taskPrompt !== undefined && !isNil(input)) yield keyFault([...path, 'input'], 'config.rule.bothInputs')
  else if (isBuiltin && isPlainObject(input)) {
    for (const { field, key, values } of checkInput(BUILTIN_FORM, input))
      yield fault([...path, 'input', field], key, values)
    for (const name of Object.keys(input).filter((key) => key !== 'taskPrompt')) {
      yield keyFault([...path, 'input', name], 'config.rule.builtinInput', { name: quoted(name) })
    }
  } else if (isBuiltin && isNil(input) && !Object.keys(schedule).some((key) => /task|prompt/i.test(key))) {
    yield fault(path, 'config.rule.noTask')
  }
}

function* checkReferences(path: Path, text: string, { env }: Circumstances): Generator<Fault> {
  const names = referencesIn(text)
  if (path[2] !== 'mcpServers' && !takesReferences(path)) {
    // A template such as ${price} in a prompt is plainly not meant for the environment.
    const name = names.find((each) => each === each.toUpperCase())
    if (name) yield fault(path, 'config.rule.misplacedReference', { reference: quoted(`\${${name}}`) })
    return
  }
  if (names.length > 0 && !env) return
  const unset = names.filter((name) => attempt(() => resolveReferences(`\${${name}}`, env ?? {}))[0])
  for (const name of unset) yield fault(path, 'config.rule.unsetReference', { name: quoted(name) })
  const isAddress = path.length === 5 && path[2] === 'mcpServers' && path[4] === 'url' && unset.length === 0
  if (isAddress && !httpUrlSchema.safeParse(resolveReferences(text, env ?? {})).success)
    yield fault(path, 'config.rule.url')
}

function* repeatedNames(entries: Placed[], key: Fault['key'], keyOf = fold): Generator<Fault> {
  const seen = new Set<string>()
  for (const [path, { name }] of entries) {
    if (typeof name !== 'string') continue
    const folded = keyOf(name)
    if (seen.has(folded)) yield fault([...path, 'name'], key, { name: quoted(name) })
    seen.add(folded)
  }
}

function entriesOf(list: unknown, path: Path): Placed[] {
  if (!Array.isArray(list)) return []
  return list.flatMap((entry, index): Placed[] => (isPlainObject(entry) ? [[[...path, index], entry]] : []))
}

function schedulesOf([path, { schedule, schedules }]: Placed): Placed[] {
  const single: Placed[] = isPlainObject(schedule) ? [[[...path, 'schedule'], schedule]] : []
  return [...single, ...entriesOf(schedules, [...path, 'schedules'])]
}

function* textsOf(value: unknown, path: Path): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value]
  else if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* textsOf(item, [...path, index])
  else if (isPlainObject(value)) for (const [key, item] of Object.entries(value)) yield* textsOf(item, [...path, key])
}
