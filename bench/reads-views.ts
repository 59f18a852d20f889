import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { mapValues, pick } from 'es-toolkit'
import { type InputOf, type OperationName, operations } from '@/lib/api/registry'
import { toRequest, toRoute } from '@/lib/api/routes'
import { DAY, later, SECOND } from '@/lib/base/time'
import { USAGE_FACETS } from '@/lib/base/usage-facets'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { OVERVIEW_PERIODS } from '@/lib/workflows/reports/overview-periods'
import { textOf } from './browser'
import { call, type Person, type Site } from './reads-site'
import type { Group, Timings } from './reads-timings'

export const BUILT_IN_AGENT = 'bench-writer'
/** The member comes to own this many of the busiest missions, and then every mission. */
const BUSY_MISSIONS_OF_MEMBER = [10, 100, 200]
/** A round of the task that gives a member tallies of their own, and its work. */
const MEMBER_TALLIES_MS = 20 * SECOND

/** Each reads one thing that the seeded history lacks, or asks another server. */
const NOT_TIMED: OperationName[] = [
  'getAgentCard',
  'getBackfill',
  'getProvider',
  'getRunOutput',
  'getRunRequest',
  'getToolServer',
  'listProviderModels',
]

/** For each operation that takes any, its inputs by label. */
type Inputs = { [Name in OperationName]?: Record<string, InputOf<Name>> }

/** A schedule of the person's, with a run. */
type Subject = RunView & { scheduleId: string }

function runFilters({ seeded }: Site, { scheduleId }: Subject): Record<string, InputOf<'listRuns'>> {
  const [agent, quietAgent] = [seeded.agentSlugs[0], seeded.agentSlugs.at(-1)]
  const [missionId, quietMission] = [seeded.missionIds[0], seeded.missionIds.at(-1)]
  const daysAgo = (days: number): string => later(new Date(), -days * DAY).toISOString()
  const oldDay = { from: daysAgo(9), to: daysAgo(8) }
  return {
    '': {},
    schedule: { scheduleId },
    'busy agent': { agent },
    'quiet agent': { agent: quietAgent },
    'busy mission': { missionId },
    'quiet mission': { missionId: quietMission },
    failed: { state: 'failed' },
    'rare state': { state: 'unknown' },
    reason: { reason: 'overlap' },
    manual: { origin: 'manual' },
    scheduled: { origin: 'schedule' },
    'old day': oldDay,
    'busy agent, failed, old day': { agent, state: 'failed', ...oldDay },
    'busy agent, rare state': { agent, state: 'unknown' },
    'busy agent, quiet mission': { agent, missionId: quietMission },
    'busy agent, busy mission, timed out': { agent, missionId, state: 'timed_out' },
    'quiet agent, succeeded': { agent: quietAgent, state: 'succeeded' },
    'busy mission, manual, reason': { missionId, origin: 'manual', reason: 'timeout' },
    'schedule, failed': { scheduleId, state: 'failed' },
    'manual failures of the last day': { need: 'failed' },
    'state and reason that never meet': { state: 'succeeded', reason: 'overlap' },
    'search, in every result': { search: 'report' },
    'search, rare': { search: '48213' },
    'search, no match': { search: 'zzz' },
    'search, one character': { search: '1' },
    'search, several words': { search: 'invoice northwind 482' },
    'search, common words that never meet': { search: 'report refund escalated' },
    'search, sixteen that never meet': {
      search:
        'report revenue rose against forecast order shipped late warehouse lyon closed renewals quarter owner discount refund',
    },
    'search, a pasted error': { search: 'The CRM answered 503 Service Unavailable for account 4821' },
    'search, a reason': { search: 'could not be reached' },
    'search, Japanese': { search: '東京の倉庫' },
    'search, schedule': { search: 'report', scheduleId },
    'search, quiet agent': { search: 'report', agent: quietAgent },
    'search, failed, old day': { search: 'limit', state: 'failed', ...oldDay },
  }
}

/** The days of these zones do not begin with a day's tally, and the second's not even with an hour's. */
function inZones(filters: Record<string, InputOf<'getRunTotals'>>): Record<string, InputOf<'getRunTotals'>> {
  const zoned = Object.entries(filters).flatMap(([label, filter]) =>
    ['America/New_York', 'Asia/Kolkata'].map((timezone) => [`${label} in ${timezone}`.trim(), { ...filter, timezone }]),
  )
  return Object.fromEntries(zoned)
}

/** Whole months are the cheapest to read. Other dates add days and weeks, and instants add the runs of part of a day. */
function usageQueries(missionId: string): Record<string, InputOf<'getUsage'>> {
  const daysAgo = (days: number): string => later(new Date(), -days * DAY).toISOString()
  const dates = { from: daysAgo(9).slice(0, 10), to: daysAgo(2).slice(0, 10) }
  const queries = USAGE_FACETS.flatMap((by) => [
    [`by ${by}`, { by }],
    [`by ${by}, 8 dates`, { by, ...dates }],
  ])
  return {
    ...Object.fromEntries(queries),
    'one mission': { by: 'schedule', missionId },
    instants: { from: daysAgo(7) },
  }
}

function otherTimings(after: string): Record<string, InputOf<'previewSchedule'>> {
  const timezone = 'Europe/Paris'
  return {
    interval: { every: '90m', timezone },
    'moved interval': { every: '50m', onDayOff: 'after', timezone },
    'moved weeks': { every: '2w', onDayOff: 'before', timezone },
    'working day': { cron: '0 18 LWD * *', timezone },
    once: { at: later(new Date(), 30 * DAY).toISOString(), timezone },
    after: { after, timezone },
  }
}

async function inputsOf(site: Site, person: Person, subject: Subject, webhookId: string): Promise<Inputs> {
  const { id, scheduleId, agent, missionId, dueAt } = subject
  const name = site.seeded.agentSlugs[0] as string
  const quietAgent = site.seeded.agentSlugs.at(-1)
  const filters = runFilters(site, subject)
  const cursor = (await call(site, person, 'listRuns', { ...filters['old day'], limit: 1 })).nextCursor ?? undefined
  const timing = { cron: '*/5 9-17 * * MON-FRI', timezone: 'Europe/Paris' }
  const spans = {
    day: {},
    hour: { span: 'hour' },
    week: { span: 'week' },
    search: { search: 'press' },
    'busy agent': { agent: name },
  } as const
  return {
    listRuns: { ...filters, 'later page': { cursor } },
    getRunTotals: { ...filters, ...inZones({ '': {}, schedule: { scheduleId }, 'busy agent': { agent: name } }) },
    getUsage: usageQueries(missionId),
    getMonthSpending: { '': {}, mission: { missionId }, schedule: { scheduleId } },
    listSpending: {
      missions: { by: 'mission', ids: site.seeded.missionIds.slice(0, 50) },
      schedules: { by: 'schedule', ids: site.seeded.scheduleIds.slice(0, 25) },
    },
    getCostEstimate: { '': { agent: name, missionId, jobs: 30 } },
    getRun: { '': { id } },
    listRunSteps: { '': { id } },
    listRunDeliveries: { '': { id } },
    listResults: { '': { id: scheduleId } },
    previewBackfill: { '': { scheduleId, ...filters['old day'] } as InputOf<'previewBackfill'> },
    listSecrets: { '': { id: missionId } },
    getHolidays: { '': { country: 'FR' } },
    listPromptVersions: { '': { name: BUILT_IN_AGENT } },
    getPromptVersion: { '': { name: BUILT_IN_AGENT, version: 1 } },
    listSchedules: {
      '': {},
      'trouble first': { sort: 'trouble' },
      trouble: { trouble: true },
      search: { search: 'press' },
      'search for nothing': { search: 'zzz' },
      'busy agent': { agent: name },
      'mission, paused': { missionId, state: 'paused' },
      mine: { mine: true },
    },
    getSchedule: { '': { id: scheduleId } },
    explainSchedule: { '': { id: scheduleId, at: dueAt } },
    getAgentSchedule: { '': { name: agent, scheduleId } },
    previewCron: { '': timing },
    previewSchedule: {
      ...mapValues({ '': timing, ...otherTimings(scheduleId) }, (each) => ({ ...each, agent: quietAgent })),
      'busy agent': { ...timing, agent: name },
    },
    getOverview: Object.fromEntries(OVERVIEW_PERIODS.map((period) => [period, { period }])),
    getTimeline: spans,
    getTimelineLoad: spans,
    listAgents: { '': {}, search: { search: 'press' }, refused: { refused: true } },
    findByName: { '': {}, common: { search: 'é' }, words: { search: 'PRESS 1' }, nothing: { search: 'zzz' } },
    getAgent: { '': { name } },
    getAgentForm: { '': { name } },
    getAgentUsage: { '': { name } },
    getAgentDefinition: { '': { name: BUILT_IN_AGENT } },
    listMissions: { '': {}, search: { search: 'press' } },
    getMember: { '': { id: person.id } },
    getMission: { '': { id: missionId } },
    listAudit: {
      '': {},
      action: { action: 'schedule.created' },
      author: { authorId: site.admin.id },
      subject: { subjectId: scheduleId },
      'action and author that never meet': { action: 'run.requested', authorId: site.member.id },
    },
    listWebhookDeliveries: { '': { id: webhookId } },
  }
}

/** Every page in app/, and the slower filters of a few. */
function pagesOf({ keys, seeded }: Site, { id, scheduleId, missionId }: Subject): [string, string][] {
  const ids: Record<string, string> = { runs: id, approvals: id, schedules: scheduleId, missions: missionId }
  const routes = readdirSync(join(PACKAGE_ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => basename(file) === 'page.tsx' && !file.includes('[...'))
    .map((file) => `/${file}`.replace(/\/\(\w+\)|\/page\.tsx/g, '') || '/')
  const filtered = [
    '?period=30d',
    '/runs?state=failed',
    '/runs?search=refund',
    '/runs?agent=[name]',
    '/schedules?search=press',
    '/timeline?span=week',
    '/timeline?span=hour',
    '/usage?by=schedule',
    '/usage?by=agent&period=last30Days',
  ]
  return [...routes.sort(), ...filtered.map((page) => `/w/[workspace]${page}`)].map((route) => [
    route.replace('/w/[workspace]', '…'),
    route
      .replace('[workspace]', keys.workspace)
      .replace(/\[name\](?=\/(edit|copy))/, BUILT_IN_AGENT)
      .replace('[name]', seeded.agentSlugs[0] as string)
      .replace(/(\w+)\/\[id\]/, (_, kind: string) => `${kind}/${ids[kind]}`),
  ])
}

/** Every GET operation and every page, less those that the person may not see. */
export async function timeViews(site: Site, person: Person, timings: Timings, webhookId: string): Promise<void> {
  async function time(group: Group, name: string, request: Request): Promise<void> {
    const first = await fetch(request.clone())
    if (first.status === 403 && person.role === 'member') return first.body?.cancel()
    await textOf(Promise.resolve(first))
    await timings.repeat(group, `${name}, as ${person.role}`, () => textOf(fetch(request.clone())))
  }

  const missionId = site.seeded.missionIds.at(person.role === 'admin' ? 0 : -1)
  const subject = (await call(site, person, 'listRuns', { missionId, origin: 'schedule' })).items[0] as Subject
  const inputs = await inputsOf(site, person, subject, webhookId)
  for (const name of Object.keys(operations) as OperationName[]) {
    const route = toRoute(operations[name].http)
    if (route.method !== 'GET' || NOT_TIMED.includes(name)) continue
    if (name === 'listWebhookDeliveries' && person.role === 'member') continue
    for (const [label, input] of Object.entries(inputs[name] ?? { '': {} })) {
      await time('read', label ? `${name} (${label})` : name, toRequest(site.url, person.apiKey, route, input))
    }
  }
  for (const [name, path] of pagesOf(site, subject)) {
    await time('page', name, new Request(site.url + path, { headers: pick(person, ['cookie']), redirect: 'manual' }))
  }
}

/** A member's totals add up each of their missions, so they are timed again once the member has the busiest ones. */
export async function timeBusyMember(site: Site, timings: Timings): Promise<void> {
  const { admin, member, seeded } = site
  for (const count of BUSY_MISSIONS_OF_MEMBER) {
    for (const id of seeded.missionIds.slice(0, count)) {
      await call(site, admin, 'updateMission', { id, ownerIds: [admin.id, member.id] })
    }
    await setTimeout(MEMBER_TALLIES_MS)
    await timings.repeat('read', `getRunTotals (search), as a member of ${count} missions`, () =>
      call(site, member, 'getRunTotals', { search: 'refund' }),
    )
    for (const name of ['getRunTotals', 'getOverview', 'getUsage'] as const) {
      await timings.repeat('read', `${name}, as a member of ${count} missions`, () => call(site, member, name, {}))
    }
  }
}

/** Under a freeze that ends, the stored next slots no longer say which schedules run first. */
export async function timeFrozenOverview(site: Site, timings: Timings): Promise<void> {
  await call(site, site.admin, 'freezeWorkspace', { until: later(new Date(), 3 * DAY).toISOString() })
  await timings.repeat('read', 'getOverview, under a timed freeze', () => call(site, site.admin, 'getOverview', {}))
  await call(site, site.admin, 'unfreezeWorkspace', {})
}
