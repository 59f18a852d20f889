// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file’s environment references
import { range } from 'es-toolkit'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { buildRegistration } from '@/lib/kit'
import { openDefinition } from '@/lib/subjects/agents/builtin-definition'
import { authenticateAgentKey } from '@/lib/subjects/auth/keys'
import { QUIET_MS } from '@/lib/workflows/notifications/closing'
import { registerAgents } from '@/lib/workflows/registration/register'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { escapeReferences } from './literal'
import { readConfig } from './read'

const hourly = { cron: '0 * * * *' }
const digest = {
  name: 'digest',
  systemPrompt: 'You keep the team informed.',
  schedule: { ...hourly, taskPrompt: 'Sum up.' },
}
const writer = { name: 'writer', schedule: { ...hourly, input: { topic: 'Sales' } } }

async function setUp() {
  // A built-in agent has no next run without a provider. No test lets one reach its slot, so this is never called.
  const ai = { provider: 'openai-compatible', baseUrl: 'http://127.0.0.1:9', model: 'unused' } as const
  const t = await createTestStudio({ start: new Date('2030-01-01T00:10:00Z'), settings: { ai } })
  const fileOf = (agents: object[], workspace?: string) => JSON.stringify({ workspace, agents }, null, 2)
  const schedules = async () => (await t.call(t.admin, 'listSchedules', {})).items
  return {
    t,
    db: t.studio.db,
    fileOf,
    schedules,
    apply: (agents: object[], options = {}) => t.call(t.admin, 'applyConfig', { yaml: fileOf(agents), ...options }),
    startWith: (agents: object[], workspace?: string) =>
      applyAtStart(
        t.studio,
        readConfig(fileOf(agents, workspace), { now: t.studio.clock.now(), env: { TOKEN: 'from-env' } }),
      ),
    exported: async () => (await t.call(t.admin, 'exportConfig', {})).yaml,
    agent: (name: string) => t.call(t.admin, 'getAgent', { name }),
    async schedule(name: string) {
      const found = (await schedules()).find((each) => each.name === name)
      if (!found) throw new Error(`No schedule is named ${name}.`)
      return found
    },
    async register(slug: string, scheduledStart: boolean) {
      const key = await authenticateAgentKey(t.studio, t.agentKey)
      const controller = { workspace: t.admin.workspaceSlug, serverId: 'one', url: 'http://127.0.0.1:9', apiKey: 'key' }
      const event = buildRegistration(controller, [{ slug, scheduledStart, run: async () => {} }])
      await registerAgents(t.studio, key as NonNullable<typeof key>, event)
    },
  }
}

describe('applying', () => {
  test('creates the mission, the agent and its schedule, and a second time changes nothing', async () => {
    const { t, db, apply, agent, schedule } = await setUp()
    const entry = { ...digest, mission: 'Support', limits: { maxTokensPerDay: 150 }, approval: { mode: 'all' } }
    const { changes } = await apply([entry])
    expect(changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`)).toEqual([
      'add mission Support',
      'add agent digest',
      'add schedule digest/digest',
    ])
    expect(await agent('digest')).toMatchObject({
      kind: 'builtin',
      schedulable: true,
      declared: true,
      limits: { maxTokensPerDay: 150 },
      approval: { mode: 'all' },
    })
    expect(await schedule('digest')).toMatchObject({
      source: 'file',
      state: 'active',
      missionName: 'Support',
      input: { taskPrompt: 'Sum up.' },
      nextRunAt: '2030-01-01T01:00:00.000Z',
    })
    expect(await db.missionOwner.findMany({ where: { mission: { name: 'Support' } } })).toMatchObject([
      { userId: t.admin.userId },
    ])

    const audited = await db.auditEntry.count()
    expect(await apply([{ ...entry, mission: 'SUPPORT' }])).toMatchObject({ applied: false, changes: [] })
    expect(await db.auditEntry.count()).toBe(audited)
  })

  test('as a dry run shows the same difference, and stores nothing', async () => {
    const { db, apply } = await setUp()
    const preview = await apply([digest, writer], { dryRun: true })
    expect([await db.agent.count(), await db.schedule.count()]).toEqual([0, 0])
    expect(await apply([digest, writer])).toEqual({ ...preview, applied: true })
  })

  test('edits in place, and puts back the default of a key that was taken out', async () => {
    const { apply, schedule, agent } = await setUp()
    await apply([{ ...digest, limits: { maxConcurrentTasks: 1 }, schedule: { ...digest.schedule, overlap: 'wait' } }])
    const { id } = await schedule('digest')
    const { changes } = await apply([{ ...digest, schedule: { ...digest.schedule, cron: '30 * * * *' } }])
    expect(changes.flatMap(({ fields }) => fields)).toEqual([
      { field: 'limits.maxConcurrentTasks', from: 1, to: null },
      { field: 'cron', from: '0 * * * *', to: '30 * * * *' },
      { field: 'overlap', from: 'wait', to: null },
    ])
    expect(await schedule('digest')).toMatchObject({ id, overlap: 'skip', nextRunAt: '2030-01-01T00:30:00.000Z' })
    expect((await agent('digest')).ownLimits.maxConcurrentTasks).toBeNull()
  })

  test('stores nothing when an entry is refused, or when its last write fails', async () => {
    const { db, apply } = await setUp()
    const unknownCalendar = { ...writer, schedule: { ...hourly, calendars: ['Holidays'] } }
    await expect(apply([digest, unknownCalendar])).rejects.toThrow(
      /^Line 16, column 11: There is no calendar named “Holidays”/,
    )
    await db.$executeRaw`ALTER TABLE schedule_periods ADD CHECK (false)`
    await expect(apply([{ ...digest, mission: 'Support' }])).rejects.toThrow()
    expect([
      await db.agent.count(),
      await db.schedule.count(),
      await db.mission.count({ where: { name: 'Support' } }),
    ]).toEqual([0, 0, 0])
  })

  test('from several nodes at once creates everything once', async () => {
    const { db, startWith } = await setUp()
    await Promise.all([1, 2, 3].map(() => startWith([{ ...digest, mission: 'Support' }, writer])))
    expect([await db.schedule.count(), await db.mission.count({ where: { name: 'Support' } })]).toEqual([2, 1])
  })

  test('never undoes a pause, nor a disabling that the file does not mention', async () => {
    const { t, apply, schedule, schedules, agent } = await setUp()
    await apply([digest])
    await t.call(t.admin, 'pauseSchedule', { id: (await schedule('digest')).id, note: 'Incident' })
    await t.call(t.admin, 'updateAgent', { name: 'digest', enabled: false })
    const { changes, warnings } = await apply([{ ...digest, schedule: { ...digest.schedule, cron: '@daily' } }])
    expect([changes, warnings]).toMatchObject([
      [{ note: 'stays paused' }],
      [{ message: expect.stringContaining('disabled') }],
    ])
    expect(await schedule('digest')).toMatchObject({
      cron: '0 0 * * *',
      state: 'paused',
      pause: { note: 'Incident' },
      nextRunAt: null,
    })
    expect((await agent('digest')).enabled).toBe(false)
    await apply([{ ...digest, enabled: true }])
    expect((await agent('digest')).enabled).toBe(true)

    // A pause follows a schedule that is renamed, even along with another change, or with its agent.
    const states = async () => (await schedules()).map(({ name, state }) => `${name} ${state}`).sort()
    const rename = (name: string, ...list: object[]) =>
      apply([{ name, systemPrompt: digest.systemPrompt, schedules: list }], { allowRemovals: true })
    const other = { name: 'other', cron: '0 6 * * *', taskPrompt: 'Count.' }
    await rename('digest', other, { ...digest.schedule, name: 'morning', cron: '0 9 * * *' })
    expect(await states()).toEqual(['morning paused', 'other active'])
    await rename('summary', { ...digest.schedule, name: 'early', cron: '0 9 * * *' }, other)
    expect(await states()).toEqual(['early paused', 'other active'])
    expect((await schedule('early')).pause).toMatchObject({ note: 'Incident' })
  })

  test('is for admins, and for the workspace that the file names', async () => {
    const { t, fileOf, apply, startWith, schedules } = await setUp()
    const member = await t.addMember('member')
    await expect(t.call(member, 'applyConfig', { yaml: fileOf([]), dryRun: true })).rejects.toMatchObject({
      code: 'forbidden',
    })
    await expect(t.call(member, 'exportConfig', {})).rejects.toMatchObject({ code: 'forbidden' })

    await apply([digest])
    const other = await t.addWorkspace('other')
    await expect(t.call(t.admin, 'applyConfig', { yaml: fileOf([], 'other') })).rejects.toThrow('this key belongs to')
    await expect(startWith([])).rejects.toThrow('several workspaces')
    await expect(startWith([], 'nowhere')).rejects.toThrow('no workspace named')
    await startWith([writer], 'other')
    expect((await t.call(other, 'listSchedules', {})).items).toMatchObject([{ name: 'writer' }])
    expect(await schedules()).toMatchObject([{ name: 'digest' }])
  })

  test("refuses a new input that the agent's form rejects, but at start only flags it", async () => {
    const { db, apply, startWith, register, schedule } = await setUp()
    await register('writer', true)
    await db.agent.updateMany({ data: { form: { fields: [{ id: 'topic', label: 'Topic', type: 'integer' }] } } })
    await expect(apply([writer])).rejects.toMatchObject({ problems: [{ path: 'agents.0.schedule.input.topic' }] })
    await startWith([writer])
    expect((await schedule('writer')).trouble?.code).toBe('input_rejected')
    expect((await apply([writer])).warnings).toHaveLength(1)
  })
})

describe('a restart', () => {
  test('keeps what was applied or set since, takes what changed in its file, and tells admins what it removes', async () => {
    const { t, db, apply, startWith, schedules, schedule, agent } = await setUp()
    const job = (name: string) => ({ name, ...hourly, taskPrompt: 'Sum up.' })
    const fileWith = (names: string[], keys = {}) => [
      {
        name: 'digest',
        systemPrompt: 'Hello',
        mcpServers: { notes: { command: 'notes' } },
        schedules: names.map(job),
        ...keys,
      },
    ]
    const own = fileWith(['one', 'two'], { limits: { maxConcurrentTasks: 99 } })
    const extra = Array.from({ length: 40 }, (_, index) => `extra ${index}`)
    async function inbox() {
      await t.advance(QUIET_MS + MINUTE)
      const { items } = await t.call(t.admin, 'listAlerts', {})
      return items.flatMap(({ groups }) => groups.map(({ kind, count }) => `${count} ${kind}`))
    }
    await startWith(own)
    await apply([...fileWith(['one', 'two', ...extra], { limits: { maxConcurrentTasks: 99 } }), writer])
    await t.call(t.admin, 'updateAgent', { name: 'digest', approval: { mode: 'all' } })
    await t.call(t.admin, 'pauseSchedule', { id: (await schedule('extra 0')).id, note: 'Incident' })
    const audited = await db.auditEntry.count()
    await startWith(own)
    // As the migration leaves the data of a version that kept no record.
    await db.startFile.updateMany({ data: { sealed: null } })
    await startWith(own)
    expect([await db.auditEntry.count(), await inbox()]).toEqual([audited, []])

    await startWith(fileWith(['one'], { limits: { maxConcurrentTasks: 100 }, mission: 'Support' }))
    expect(await schedules()).toHaveLength(42)
    expect((await schedule('extra 1')).missionName).toBe('Support')
    expect(await agent('digest')).toMatchObject({ approval: { mode: 'all' }, limits: { maxConcurrentTasks: 100 } })
    expect(await inbox()).toEqual(['1 guard_loosened', '1 declared_removed'])

    await apply([], { allowRemovals: true })
    expect(await inbox()).toContain('44 declared_removed')
    const { changes } = await apply(fileWith(['EXTRA 0', 'extra 1']))
    expect(changes).toContainEqual(expect.objectContaining({ note: expect.stringContaining('keeps the pause') }))
    expect(await schedules()).toMatchObject([
      { state: 'paused', pause: { note: 'Incident' }, nextRunAt: null },
      { state: 'active' },
    ])
    expect(await db.keptPause.count()).toBe(0)
  })
})

describe('a schedule from the file', () => {
  test('can be paused, resumed and run in the dashboard, but not edited or deleted', async () => {
    const { t, apply, schedule } = await setUp()
    await t.addAgent('writer')
    await apply([writer])
    const { id } = await schedule('writer')
    expect(await t.call(t.admin, 'pauseSchedule', { id })).toMatchObject({ state: 'paused' })
    expect(await t.call(t.admin, 'resumeSchedule', { id })).toMatchObject({ state: 'active' })
    expect(await t.call(t.admin, 'triggerSchedule', { id })).toMatchObject({ status: 'started' })
    await expect(t.call(t.admin, 'updateSchedule', { id, cron: '@daily' })).rejects.toMatchObject({ code: 'conflict' })
    await expect(t.call(t.admin, 'deleteSchedule', { id })).rejects.toMatchObject({ code: 'conflict' })
  })

  test('once removed, stops for good even across a restart, and keeps its history', async () => {
    const { t, apply, schedule, schedules } = await setUp()
    await t.addAgent('writer')
    await apply([writer])
    const { id: scheduleId } = await schedule('writer')
    // To the last second before its second slot, whose run is already planned.
    await t.advance(HOUR + 50 * MINUTE - SECOND)

    await expect(apply([{ name: 'writer' }])).rejects.toMatchObject({ code: 'conflict' })
    await expect(apply([], { allowRemovals: ['schedule writer/writer'] })).rejects.toThrow('removes agent writer')
    await apply([{ name: 'writer' }], { allowRemovals: ['schedule writer/writer'] })
    await t.advance(MINUTE)
    await t.restart()
    await t.advance(HOUR)
    expect(await schedules()).toEqual([])
    expect((await t.call(t.admin, 'listRuns', { scheduleId })).items).toMatchObject([
      { scheduledFor: '2030-01-01T01:00:00.000Z', scheduleDeleted: true },
    ])

    await apply([writer])
    expect((await schedule('writer')).id).not.toBe(scheduleId)
  })

  test("leaves the dashboard's schedules alone, even one of the same name", async () => {
    const { t, apply, schedules, agent } = await setUp()
    await t.addSchedule(await t.addAgent('writer'), { name: 'writer' })
    const before = await schedules()
    await apply([{ ...writer, approval: { mode: 'all' } }])
    expect(await schedules()).toHaveLength(2)
    await apply([], { allowRemovals: true })
    expect(await schedules()).toEqual(before)
    expect(await agent('writer')).toMatchObject({ declared: false, schedulable: true, approval: { mode: 'all' } })
  })

  test('waits for its agent to be schedulable, and after a withdrawal waits for an owner', async () => {
    const { apply, register, schedule } = await setUp()
    await apply([writer])
    await register('writer', false)
    expect(await schedule('writer')).toMatchObject({ state: 'paused', pauseReason: 'awaiting_agent' })
    await register('writer', true)
    expect(await schedule('writer')).toMatchObject({ state: 'active', nextRunAt: '2030-01-01T01:00:00.000Z' })
    await register('writer', false)
    await register('writer', true)
    await apply([{ ...writer, schedule: { cron: '@daily' } }])
    expect(await schedule('writer')).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
    await apply([], { allowRemovals: true })
    await apply([writer])
    expect(await schedule('writer')).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
  })
})

describe('a built-in agent', () => {
  test('that leaves the file is withdrawn, and its return resumes nothing', async () => {
    const { t, apply, agent, schedule } = await setUp()
    await apply([digest])
    const { missionId } = await schedule('digest')
    const { id } = await t.call(t.admin, 'createSchedule', {
      missionId,
      agent: 'digest',
      name: 'own',
      timezone: 'UTC',
      ...hourly,
      input: { taskPrompt: 'Hi' },
    })
    await apply([], { allowRemovals: true })
    expect(await agent('digest')).toMatchObject({ schedulable: false, startable: false, reason: 'undeclared' })
    await expect(t.call(t.admin, 'resumeSchedule', { id })).rejects.toMatchObject({ code: 'not_schedulable' })
    await apply([digest])
    expect(await schedule('own')).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
    expect(await t.call(t.admin, 'resumeSchedule', { id })).toMatchObject({ state: 'active' })
  })

  test('can take the place of a remote one, and give it back, until that one has registered', async () => {
    const { apply, register, agent, schedule } = await setUp()
    const remote = { name: 'digest', schedule: digest.schedule }
    await apply([remote])
    await apply([digest])
    expect((await schedule('digest')).state).toBe('active')
    await expect(apply([remote])).rejects.toThrow('removes agent digest')
    await apply([remote], { allowRemovals: true })
    expect((await schedule('digest')).pauseReason).toBe('capability_withdrawn')
    await register('digest', true)
    expect(await agent('digest')).toMatchObject({ kind: 'remote', schedulable: true })
    await expect(apply([digest])).rejects.toThrow('cannot become built-in')
  })

  const tickets = { command: 'hidden-program', env: { TOKEN: '${TOKEN}', OTHER: 'hidden-literal' } }
  const withServers = (mcpServers: object) => [{ ...digest, mcpServers }]

  test('gets MCP servers only from the file given at start; the API can keep, drop or put back those', async () => {
    const { t, db, apply, startWith } = await setUp()
    const servers = async () =>
      openDefinition(t.studio.secrets, (await db.agent.findFirstOrThrow()).definition).mcpServers
    await expect(apply(withServers({ tickets }))).rejects.toThrow('only the file given to studio start --config')
    await expect(apply(withServers({ tickets: 'stored' }))).rejects.toThrow('no MCP server named')
    await expect(apply([{ ...digest, systemPrompt: 'Say ${TOKEN}' }])).rejects.toThrow('environment reference')

    await startWith(withServers({ tickets }))
    const audited = await db.auditEntry.count()
    await startWith(withServers({ tickets }))
    expect(await db.auditEntry.count()).toBe(audited)
    expect((await apply(withServers({ tickets }))).changes).toEqual([])
    for (const altered of [{ tickets: { ...tickets, args: ['more'] } }, { renamed: tickets }]) {
      await expect(apply(withServers(altered), { dryRun: true })).rejects.toThrow('only the file given')
    }
    await apply([{ ...digest, model: 'small', mcpServers: { tickets: 'stored' } }])
    expect(await servers()).toEqual({ tickets })

    await expect(apply([digest])).rejects.toThrow('removes MCP server digest/tickets')
    await apply([digest], { allowRemovals: true })
    expect(await servers()).toBeUndefined()
    await t.advance(QUIET_MS + MINUTE)
    expect((await t.call(t.admin, 'listAlerts', {})).items).toMatchObject([
      { groups: [{ title: 'The configuration file removed “digest: mcpServers.tickets”' }] },
    ])
    await apply(withServers({ tickets }))
    expect(await servers()).toEqual({ tickets })
  })

  test('shows nothing of a server but its name, in the database, the audit log or an export', async () => {
    const { db, startWith, exported } = await setUp()
    await startWith(withServers({ tickets }))
    await startWith(withServers({ tickets: { ...tickets, args: ['hidden-argument'] } }))
    const everything = JSON.stringify([
      await db.agent.findMany(),
      await db.startFile.findMany(),
      await db.auditEntry.findMany(),
      await exported(),
    ])
    expect(everything).toContain('mcpServers.tickets')
    expect(everything).not.toMatch(/hidden-|from-env/)
  })
})

describe('an export', () => {
  test('gives back every key of the file, and changes nothing when applied', async () => {
    const { t, db, startWith, exported } = await setUp()
    await db.calendar.create({
      data: { workspaceId: t.admin.workspaceId, name: 'Holidays', days: ['2030-12-25'], updatedAt: new Date() },
    })
    const policies = {
      overlap: 'wait',
      missed: 'all',
      catchUpSeconds: 90,
      pauseAfterFailures: 2,
      timeoutSeconds: 60,
      spreadSeconds: 5,
      estimatedTokens: 0,
    }
    const dates = { startsAt: '2030-02-01T00:00:00.000Z', endsAt: '2031-01-01T00:00:00.000Z', calendars: ['Holidays'] }
    const builtin = {
      ...{
        name: 'digest',
        mission: 'Support',
        description: 'Sums up',
        systemPrompt: 'One\nTwo $${LITERAL}',
        model: 'small',
        maxSteps: 3,
        timeoutSeconds: 30,
      },
      enabled: false,
      limits: { maxActionsPerMinute: 1, maxTokensPerDay: 2, maxConcurrentTasks: 3 },
      permissions: { trigger: [] },
      approval: { mode: 'all', expirySeconds: 60 },
      schedule: { cron: '*/5 * * * *', timezone: 'Europe/Paris', taskPrompt: 'Sum up.', ...policies, ...dates },
    }
    const schedules = ['b', 'a'].map((name) => ({
      name,
      ...hourly,
      timezone: 'UTC',
      input: { zip: '01234', on: 'no' },
    }))
    const others = [{ name: 'idle' }, { name: 'writer', mission: 'Default', schedules }]
    await startWith([{ ...builtin, mcpServers: { tickets: { url: 'http://127.0.0.1:7100/mcp' } } }, ...others])

    const yaml = await exported()
    expect(parse(yaml).agents).toEqual([{ ...builtin, mcpServers: { tickets: 'stored' } }, ...others])
    expect((await t.call(t.admin, 'applyConfig', { yaml })).changes).toEqual([])
  })

  test('keeps any input as it is', async () => {
    const { t, apply, exported } = await setUp()
    const pieces = fc.constantFrom(
      ...' \t\n\r\u0085\u2028\uFEFF:#-*&"\'\\$é',
      '${A}',
      '<<',
      '---',
      '...',
      '0o7',
      'null',
      '😀',
      'a',
    )
    const text = fc.string({ unit: pieces })
    const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.array(text, { maxLength: 2 }))
    const inputs = fc.sample(
      fc.dictionary(fc.oneof(text, fc.constant('taskPrompt')), value, { maxKeys: 3, noNullPrototype: true }),
      { seed: 4, numRuns: 400 },
    )
    await apply([
      {
        name: 'writer',
        schedules: inputs.map((input, index) => ({ name: `n${index}`, ...hourly, input: escapeReferences(input) })),
      },
    ])
    const yaml = await exported()
    expect(readConfig(yaml, { now: new Date() }).agents[0]?.schedules.map(({ input }) => input)).toEqual(inputs)
    expect((await t.call(t.admin, 'applyConfig', { yaml })).changes).toEqual([])
  })
})

test('a large file waits for a slot to pass, keeps to what was applied meanwhile, and does not wait to remove', async () => {
  const { t, db, apply } = await setUp()
  const agent = await t.addAgent('lone')
  await t.addSchedule(agent)
  const named = (count: number) => [
    { name: 'writer', schedules: range(count).map((index) => ({ name: `Report ${index}`, ...hourly })) },
  ]
  const countDeclared = () => db.schedule.count({ where: { declared: true, deletedAt: null } })
  await t.advance(MINUTE - 2 * SECOND)

  const waiting = apply(named(200), { allowRemovals: true })
  await t.settle()
  expect(await countDeclared()).toBe(0)
  await apply([{ ...writer, name: 'other' }])
  await t.advance(3 * SECOND)
  expect(await waiting).toMatchObject({ applied: true, removals: ['agent other', 'schedule other/other'] })
  expect(await countDeclared()).toBe(200)

  await t.advance(MINUTE - 3 * SECOND)
  const removing = apply(named(1), { allowRemovals: true })
  await t.settle()
  expect(await countDeclared()).toBe(1)
  await removing
})
