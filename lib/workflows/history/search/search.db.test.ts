import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { orderBy, range } from 'es-toolkit'
import { MAX, v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { insertRows } from '@/lib/db/rows'
import { takeBackup } from '@/lib/workflows/operations/backup'
import { restoreBackup } from '@/lib/workflows/operations/restore'
import { pruneHistory } from '@/lib/workflows/operations/retention'
import { createEmptyStorage, createScratchFolder, createStoredStudio, reopen, transferOf } from '@/test/stored-data'
import { TEST_START } from '@/test/studio'
import { indexRuns } from './indexing'

async function setUp() {
  const { t, storage } = await createStoredStudio(TEST_START)
  const member = await t.addMember('member')
  const { id: agentId } = await t.addAgent('writer')
  const own = await t.call(member, 'createMission', { name: 'Own' })
  const other = await t.call(t.admin, 'createMission', { name: 'Other' })
  await t.engine.stop(0)
  const ended = (columns) => ({
    ...{ id: newId(), workspaceId: t.admin.workspaceId, agentId, missionId: other.id, origin: 'manual', input: {} },
    ...{ state: 'succeeded', open: false, dueAt: TEST_START, finishedAt: TEST_START },
    ...columns,
  })
  const find = async (search: string, filter = {}, actor = t.admin) =>
    (await t.call(actor, 'listRuns', { search, ...filter })).items.map(({ id }) => id)
  async function exported(search: string) {
    const headers = { authorization: `Bearer ${t.apiKey}` }
    const csv = await fetch(`${t.origin}/api/exports/runs?search=${search}`, { headers })
    return parse(await csv.text(), { bom: true, columns: true })
  }
  return { t, storage, db: t.studio.db, member, own, ended, find, exported }
}

test('a run is found from its end until retention removes it, by those who may read it, and after a restore', async () => {
  const { t, storage, db, member, own, ended, find, exported } = await setUp()
  const ideographs = range(100_000).map((index) =>
    String.fromCodePoint(0x4e00 + ((index * index) % 20_011) + (index % 7)),
  )
  const runs = [
    ended({ missionId: own.id, result: 'Facture réglée' }),
    ended({ actorId: member.userId, state: 'failed', reason: 'agent_unreachable', detail: 'No facture: ECONNRESET' }),
    ended({ result: `${'filler '.repeat(1000)}one facture more` }),
    ended({ state: 'failed', reason: 'agent_unreachable' }),
    ended({ state: 'running', open: true, finishedAt: null }),
    ended({ result: ideographs.join('') }),
  ]
  const [paid, failed, long, silent, running, huge] = runs.map(({ id }) => id)
  await insertRows(db, 'runs', runs)

  expect((await t.call(t.admin, 'listRuns', { search: 'FACT' })).items.map(({ excerpt }) => excerpt)).toMatchObject([
    { from: 'result', match: 'facture', after: ' more' },
    { from: 'message', match: 'facture' },
    { from: 'result', before: '', match: 'Facture', after: ' réglée' },
  ])
  expect(await find('facture', {}, member)).toEqual([failed, paid])
  expect(await find('facture', {}, await t.addWorkspace('other'))).toEqual([])
  expect(await find('facture', { state: 'succeeded', agent: 'writer' })).toEqual([long, paid])
  expect(await find('facture', { missionId: own.id })).toEqual([paid])
  expect(await find(ideographs.slice(500, 510).join(''))).toEqual([huge])
  expect(await find("facture:* & !'\\")).toHaveLength(3)
  expect(await find('%')).toEqual([])

  // Studio's own sentence is found in the reader's language, alone or with the agent's words.
  for (const actor of [t.admin, { ...t.admin, locale: 'fr' }]) {
    const { message } = await t.call(actor, 'getRun', { id: silent })
    expect(await find(message, {}, actor)).toEqual([silent, failed])
    expect(await find(`${message} econnreset`, {}, actor)).toEqual([failed])
  }

  await db.run.update({ where: { id: running }, data: ended({ id: running, result: 'Reglement' }) })
  await db.run.update({ where: { id: paid }, data: { result: null } })
  expect(await find('regl')).toEqual([running])
  expect(await exported('facture')).toMatchObject([{ id: long }, { id: failed }])

  const { file } = await takeBackup(transferOf(storage, TEST_START), join(await createScratchFolder(), 'backup.gz'))
  const target = await createEmptyStorage()
  await restoreBackup(transferOf(target, TEST_START), file)
  const restored = await (await reopen(target, TEST_START)).get('/api/runs?search=facture', t.apiKey)
  expect(restored.items).toMatchObject([{ id: long }, { id: failed }])

  await t.jump(2 * DAY)
  await pruneHistory.run({ ...t.studio, settings: { ...t.studio.settings, retentionDays: 1 } })
  expect(await db.$queryRaw`SELECT block FROM run_words UNION ALL SELECT id FROM search_blocks`).toEqual([])
})

test('runs from before the index are added behind the scenes, and hits come in order across its blocks', async () => {
  const { t, db, ended, find, exported } = await setUp()
  const runs = range(1100).map((index) =>
    ended({ dueAt: later(TEST_START, -((index * 37) % 60) * HOUR), result: index % 50 ? 'plain' : 'plain rare' }),
  )
  await insertRows(db, 'runs', runs.slice(0, 300))
  await db.$executeRaw`DELETE FROM search_queue`
  await db.$executeRaw`INSERT INTO search_backlogs VALUES (${t.admin.workspaceId}::uuid, ${TEST_START}, ${MAX}::uuid)`
  expect(await t.call(t.admin, 'getRunTotals', { search: 'rare' })).toMatchObject({ runs: 0, indexing: true })
  // Two at once, as two nodes would.
  await Promise.all([indexRuns.run(t.studio), indexRuns.run(t.studio)])
  expect(await t.call(t.admin, 'getRunTotals', { search: 'rare' })).toMatchObject({ runs: 6, indexing: false })

  // With these blocks full, each day gets a second one that covers the same hours.
  await db.$executeRaw`UPDATE search_blocks SET runs = 1000000`
  await insertRows(db, 'runs', runs.slice(300))
  // A search does not wait for a burst to be indexed, and says so. An export has nowhere to say it, so it waits.
  expect(await t.call(t.admin, 'listRuns', { search: 'rare' })).toMatchObject({ indexing: true })
  expect(await exported('rare')).toHaveLength(22)
  expect(await t.call(t.admin, 'listRuns', { search: 'rare' })).not.toHaveProperty('indexing')
  const newestFirst = orderBy(runs, [({ dueAt }) => +dueAt, 'id'], ['desc', 'desc'])
  const listed: string[] = []
  let cursor: string | undefined
  do {
    const page = await t.call(t.admin, 'listRuns', { search: 'rare', limit: 3, cursor })
    listed.push(...page.items.map(({ id }) => id))
    cursor = page.nextCursor ?? undefined
  } while (cursor)
  expect(listed).toEqual(newestFirst.filter(({ result }) => result.includes('rare')).map(({ id }) => id))

  const [from, to] = [later(TEST_START, -30 * HOUR), later(TEST_START, -30 * HOUR + MINUTE)]
  expect(await find('plain', { from: from.toISOString(), to: to.toISOString() })).toEqual(
    newestFirst.filter(({ dueAt }) => +dueAt === +from).map(({ id }) => id),
  )
  expect(await t.call(t.admin, 'getRunTotals', { search: 'rare' })).toMatchObject({ runs: 22, capped: null })
  expect(await t.call(t.admin, 'getRunTotals', { search: 'plain' })).toMatchObject({
    runs: 1000,
    capped: { limit: 1000, since: newestFirst[999].dueAt.toISOString() },
  })
})
