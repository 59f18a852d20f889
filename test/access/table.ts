import type { z } from 'zod'
import { downloads } from '@/lib/api/downloads'
import type { Download, Operation } from '@/lib/api/operation'
import { operations } from '@/lib/api/registry'
import type { World } from './world'

const declared = { ...operations, ...downloads }

export type EndpointName = keyof typeof declared

export const ENDPOINTS: Record<EndpointName, Operation | Download> = declared

/** The owner is the member who owns the mission. The outsider is another workspace's admin, acting from there. */
export const CALLERS = ['admin', 'owner', 'member', 'viewer', 'outsider'] as const

type Statuses = [admin: number, owner: number, member: number, viewer: number, outsider: number]
type Input<Name extends EndpointName> = z.input<(typeof declared)[Name]['input']>

/** The status that each caller gets, and a sound input, which is made anew for each call. */
type Row<Name extends EndpointName> = [Statuses, (world: World) => Input<Name> | Promise<Input<Name>>]

const ANYONE: Statuses = [200, 200, 200, 200, 200]
const INSIDERS: Statuses = [200, 200, 200, 200, 404]
const ADMINS: Statuses = [200, 403, 403, 403, 200]
const OUR_ADMINS: Statuses = [200, 403, 403, 403, 404]
const WRITERS_CREATE: Statuses = [201, 201, 201, 403, 201]
const MISSION_READERS: Statuses = [200, 200, 404, 200, 404]
const OWNERS: Statuses = [403, 200, 404, 403, 404]
const OWNERS_AND_ADMINS: Statuses = [200, 200, 404, 403, 404]
const MAKER_AND_ADMINS: Statuses = [200, 200, 404, 404, 404]
/** Whom an agent's `permissions.trigger` refuses is told what an unknown agent would tell them. */
const STARTERS: Statuses = [200, 200, 404, 404, 404]

const nothing = () => ({})
const agent = (w: World) => ({ name: w.agent })
const toolServer = async (w: World) => ({ id: await w.newToolServer() })
const newMission = async ({ t, people, newName }: World) => ({
  id: (await t.call(people.owner, 'createMission', { name: newName('mission') })).id,
})
const schedule = (w: World) => ({ id: w.scheduleId })

async function provider({ t, people, newName, newWebhookTerms }: World) {
  // A workspace may have only a few.
  await t.studio.db.provider.deleteMany()
  const terms = { name: newName(), kind: 'openai-compatible', baseUrl: newWebhookTerms().url }
  return { id: (await t.call(people.admin, 'createProvider', terms)).id }
}
const builtinFields = (w: World) => ({ name: w.newName('builtin'), systemPrompt: 'Sum up.' })
const builtin = async (w: World) => ({ name: (await w.t.call(w.people.admin, 'createAgent', builtinFields(w))).name })
const httpAgent = async ({ t, people, newName, newWebhookTerms }: World) => ({
  name: (await t.call(people.admin, 'createAgent', { name: newName('http'), http: { url: newWebhookTerms().url } }))
    .name,
})
const draft = (w: World) => ({ id: crypto.randomUUID(), agent: builtinFields(w) })

async function pastRange(w: World) {
  const scheduleId = await w.newSchedule()
  return { scheduleId, include: 'all' as const, from: '2027-01-01T00:00:00Z', to: '2027-01-02T00:00:00Z' }
}

async function backfill(w: World) {
  return { id: (await w.t.call(w.people.owner, 'createBackfill', { range: await pastRange(w) })).id }
}

async function resultToSend({ t, newTimedOutRun }: World) {
  const { id } = await t.studio.db.run.update({
    where: { id: await newTimedOutRun(false) },
    data: { state: 'succeeded' },
  })
  return { id, emails: ['team@example.com'] }
}

async function loadedOutput({ t, newWaitingRun }: World) {
  const data = { runId: await newWaitingRun(), key: 'a1', version: '1', content: 'Done.', attempts: 1, retrying: false }
  await t.studio.db.runOutput.create({ data })
  return { id: data.runId, key: data.key }
}

const secret = (w: World) => ({ id: w.missionId, name: 'CRM_KEY', value: w.newName('a secret') })

async function storedSecret(w: World) {
  const { value, ...address } = secret(w)
  await w.t.call(w.people.owner, 'setSecret', { ...address, value })
  return address
}

export const TABLE: { [Name in EndpointName]: Row<Name> } = {
  listAgents: [ANYONE, nothing],
  createAgent: [[201, 403, 403, 403, 201], builtinFields],
  getAgent: [INSIDERS, agent],
  getAgentForm: [INSIDERS, agent],
  getAgentDefinition: [INSIDERS, agent],
  getAgentUsage: [INSIDERS, agent],
  updateAgent: [OUR_ADMINS, (w) => ({ ...agent(w), enabled: true, limits: { maxConcurrentTasks: 900 } })],
  retireAgent: [OUR_ADMINS, builtin],
  restoreAgent: [OUR_ADMINS, builtin],
  getAgentCard: [INSIDERS, agent],
  // The test's own Studio serves no card, so an admin gets as far as being told that.
  previewAgentCard: [[400, 403, 403, 403, 400], (w) => ({ a2a: { cardUrl: `${w.t.origin}/api/card.json` } })],
  renewSigningSecret: [[201, 403, 403, 403, 404], httpAgent],
  listPromptVersions: [INSIDERS, builtin],
  getPromptVersion: [INSIDERS, async (w) => ({ ...(await builtin(w)), version: 1 })],
  storeAgentDraft: [ADMINS, draft],
  saveAgentDraft: [[201, 403, 403, 403, 201], draft],
  handOverAgent: [OUR_ADMINS, async (w) => ({ ...agent(w), keyId: await w.newKey(w.people.admin, 'agent') })],
  listRegistrations: [ANYONE, nothing],
  getConnectionSettings: [ANYONE, nothing],

  listMissions: [ANYONE, nothing],
  createMission: [WRITERS_CREATE, (w) => ({ name: w.newName('mission') })],
  getMission: [MISSION_READERS, (w) => ({ id: w.missionId })],
  listSecrets: [MISSION_READERS, (w) => ({ id: w.missionId })],
  setSecret: [OWNERS_AND_ADMINS, secret],
  deleteSecret: [OWNERS_AND_ADMINS, storedSecret],
  archiveMission: [OWNERS_AND_ADMINS, newMission],
  restoreMission: [OWNERS_AND_ADMINS, newMission],
  updateMission: [OWNERS_AND_ADMINS, (w) => ({ id: w.missionId, ownerIds: [w.people.owner.userId as string] })],

  previewCron: [ANYONE, () => ({ cron: '0 9 * * MON', timezone: 'Europe/Paris' })],
  previewSchedule: [INSIDERS, (w) => ({ cron: '0 9 * * MON', timezone: 'UTC', agent: w.agent })],
  listSchedules: [ANYONE, nothing],
  createSchedule: [[403, 201, 404, 403, 404], (w) => w.newTerms()],
  getSchedule: [MISSION_READERS, schedule],
  listResults: [MISSION_READERS, schedule],
  previewPlaceholders: [MISSION_READERS, (w) => ({ scheduleId: w.scheduleId })],
  explainSchedule: [MISSION_READERS, (w) => ({ ...schedule(w), at: w.t.studio.clock.now().toISOString() })],
  getAgentSchedule: [MISSION_READERS, (w) => ({ ...agent(w), scheduleId: w.scheduleId })],
  updateSchedule: [OWNERS, async (w) => ({ id: await w.newSchedule(), cron: '0 9 2 1 *' })],
  deleteSchedule: [OWNERS, async (w) => ({ id: await w.newSchedule() })],
  pauseSchedule: [OWNERS_AND_ADMINS, async (w) => ({ id: await w.newSchedule() })],
  resumeSchedule: [OWNERS, async (w) => ({ id: await w.newPausedSchedule() })],
  pauseSchedules: [[200, 200, 200, 403, 200], async (w) => ({ which: [await w.newSchedule()] })],
  resumeSchedules: [[200, 200, 200, 403, 200], async (w) => ({ which: [await w.newPausedSchedule()] })],

  triggerSchedule: [STARTERS, schedule],
  triggerAgentSchedule: [STARTERS, (w) => ({ ...agent(w), scheduleId: w.scheduleId })],
  executeAgent: [STARTERS, (w) => ({ ...agent(w), missionId: w.missionId, input: { topic: 'Sales' } })],
  rerun: [[202, 202, 404, 404, 404], async (w) => ({ id: await w.newTimedOutRun(false) })],
  previewBackfill: [MISSION_READERS, pastRange],
  createBackfill: [[202, 202, 404, 403, 404], async (w) => ({ range: await pastRange(w) })],
  listBackfills: [ANYONE, nothing],
  getBackfill: [MISSION_READERS, backfill],
  cancelBackfill: [OWNERS_AND_ADMINS, backfill],
  spreadSchedules: [[200, 200, 200, 403, 200], () => ({ at: '2028-01-01T09:00:00Z', dryRun: true })],
  listRuns: [ANYONE, nothing],
  getRun: [MISSION_READERS, (w) => ({ id: w.runId })],
  getRunOutput: [MISSION_READERS, loadedOutput],
  listRunSteps: [MISSION_READERS, (w) => ({ id: w.runId })],
  listRunDeliveries: [MISSION_READERS, (w) => ({ id: w.runId })],
  sendRunResult: [[202, 202, 404, 403, 404], resultToSend],
  stopRun: [OWNERS_AND_ADMINS, async (w) => ({ id: await w.newWaitingRun() })],
  releaseRun: [OWNERS_AND_ADMINS, async (w) => ({ id: await w.newTimedOutRun(true) })],
  approveRun: [OWNERS_AND_ADMINS, async (w) => ({ id: await w.newWaitingRun() })],
  answerRequest: [OWNERS_AND_ADMINS, async (w) => ({ ...(await w.newRequest()), input: 'Yes' })],
  getRunRequest: [MISSION_READERS, (w) => w.newRequest()],
  listDecisions: [ANYONE, nothing],
  rejectRun: [OWNERS_AND_ADMINS, async (w) => ({ id: await w.newWaitingRun() })],

  listCalendars: [ANYONE, nothing],
  createCalendar: [WRITERS_CREATE, (w) => ({ name: w.newName('calendar'), days: ['2030-12-25'] })],
  previewCalendarImport: [[200, 200, 200, 403, 200], () => ({ days: '2030-12-25' })],
  listHolidayCountries: [ANYONE, nothing],
  getHolidays: [ANYONE, () => ({ country: 'FR' })],
  updateCalendar: [[200, 200, 403, 403, 404], async (w) => ({ id: await w.newCalendar(), days: '2030-12-26' })],
  deleteCalendar: [[200, 200, 403, 403, 404], async (w) => ({ id: await w.newCalendar() })],

  listProviders: [ANYONE, nothing],
  createProvider: [[201, 403, 403, 403, 201], (w) => ({ name: w.newName('provider'), kind: 'mistral' })],
  getProvider: [INSIDERS, provider],
  updateProvider: [OUR_ADMINS, async (w) => ({ ...(await provider(w)), apiKey: 'new' })],
  deleteProvider: [OUR_ADMINS, provider],
  listProviderModels: [OUR_ADMINS, provider],
  testProvider: [OUR_ADMINS, provider],

  getMe: [ANYONE, nothing],
  listMembers: [ANYONE, nothing],
  getMember: [INSIDERS, (w) => ({ id: w.people.viewer.userId as string })],
  changeRole: [OUR_ADMINS, async (w) => ({ id: await w.newMember(), role: 'member' })],
  removeMember: [OUR_ADMINS, async (w) => ({ id: await w.newMember() })],
  createResetLink: [[201, 403, 403, 403, 404], (w) => ({ id: w.people.viewer.userId as string })],
  resetSecondFactor: [OUR_ADMINS, (w) => ({ id: w.people.viewer.userId as string })],
  getSignInPolicy: [ADMINS, nothing],
  updateSignInPolicy: [ADMINS, () => ({ requireSecondFactor: false })],
  listInvitations: [ADMINS, nothing],
  createInvitation: [[201, 403, 403, 403, 201], (w) => ({ email: `${w.newName('invited')}@example.com` })],
  createInvitationResetLink: [[201, 403, 403, 403, 404], async (w) => ({ id: await w.newInvitationBack() })],
  revokeInvitation: [OUR_ADMINS, async (w) => ({ id: await w.newInvitation() })],
  listKeys: [ANYONE, nothing],
  createKey: [[201, 201, 201, 201, 201], () => ({ name: 'Script' })],
  revokeKey: [MAKER_AND_ADMINS, async (w) => ({ id: await w.newKey(w.people.owner, 'api') })],

  listAlerts: [ANYONE, nothing],
  countUnreadAlerts: [ANYONE, nothing],
  markAlerts: [ANYONE, nothing],
  getAlertEmail: [ANYONE, nothing],
  updateAlertEmail: [ANYONE, () => ({ enabled: true })],
  testAlertEmail: [ANYONE, nothing],
  listEmailDeliveries: [ANYONE, nothing],
  listWebhooks: [ANYONE, nothing],
  createWebhook: [WRITERS_CREATE, (w) => ({ ...w.newWebhookTerms(), name: 'Chat' })],
  updateWebhook: [[403, 200, 404, 404, 404], async (w) => ({ id: await w.newWebhook(), name: 'Chat' })],
  deleteWebhook: [MAKER_AND_ADMINS, async (w) => ({ id: await w.newWebhook() })],
  testWebhook: [MAKER_AND_ADMINS, async (w) => ({ id: await w.newWebhook() })],
  listWebhookDeliveries: [MAKER_AND_ADMINS, async (w) => ({ id: await w.newWebhook() })],

  listToolServers: [ANYONE, nothing],
  createToolServer: [[201, 403, 403, 403, 201], (w) => ({ ...w.newToolServerTerms(), name: w.newName('server') })],
  getToolServer: [INSIDERS, toolServer],
  updateToolServer: [OUR_ADMINS, async (w) => ({ ...(await toolServer(w)), allowedTools: ['echo'] })],
  deleteToolServer: [OUR_ADMINS, toolServer],
  refreshToolServer: [OUR_ADMINS, toolServer],
  // Its server has no OAuth, and no sign-in has this state.
  beginToolServerSignIn: [[409, 403, 403, 403, 404], toolServer],
  finishToolServerSignIn: [[404, 403, 403, 403, 404], () => ({ state: 'state', code: 'code' })],

  exportConfig: [ADMINS, nothing],
  applyConfig: [ADMINS, () => ({ yaml: 'agents: [{name: digest, systemPrompt: Sum up.}]', dryRun: true })],
  listAudit: [ADMINS, nothing],
  exportAudit: [ADMINS, nothing],
  exportRuns: [ANYONE, nothing],
  exportUsage: [ANYONE, nothing],
  getUsage: [MISSION_READERS, (w) => ({ missionId: w.missionId })],
  getMonthSpending: [MISSION_READERS, (w) => ({ scheduleId: w.scheduleId })],
  listSpending: [ANYONE, (w) => ({ by: 'schedule', ids: [w.scheduleId] })],
  getCostEstimate: [MISSION_READERS, (w) => ({ scheduleId: w.scheduleId })],
  findByName: [ANYONE, nothing],
  getOverview: [ANYONE, nothing],
  recordVisit: [ANYONE, nothing],
  getRunTotals: [ANYONE, nothing],
  getTimeline: [ANYONE, () => ({ day: '2028-01-01' })],
  getTimelineLoad: [ANYONE, () => ({ day: '2028-01-01' })],
  getStatus: [ANYONE, nothing],
  listOutages: [ANYONE, nothing],
  getMetrics: [[200, 403, 403, 200, 200], nothing],

  getCaps: [ANYONE, nothing],
  listUnpricedAgents: [ANYONE, nothing],
  getModelPrice: [ANYONE, nothing],
  getWorkspace: [ANYONE, nothing],
  updateWorkspace: [ADMINS, () => ({ maxCostPerMonth: 1_000_000 })],
  // Nothing starts between these two rows.
  freezeWorkspace: [ADMINS, nothing],
  unfreezeWorkspace: [ADMINS, nothing],
}

export const NAMES = Object.keys(TABLE) as EndpointName[]
