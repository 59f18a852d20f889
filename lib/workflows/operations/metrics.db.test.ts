import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { chargeRuns } from '@/lib/workflows/execution/charge'
import { createTestStudio, type TestStudio } from '@/test/studio'

/** Values by series, without the prefix and the workspace's label. */
async function scrape(t: TestStudio, key = t.apiKey) {
  const response = await fetch(`${t.origin}/api/metrics`, { headers: { authorization: `Bearer ${key}` } })
  expect(response.headers.get('content-type')).toContain('text/plain; version=0.0.4')
  const text = (await response.text()).replace(/,workspace="\w+"|\{workspace="\w+"\}|workspace="\w+",/g, '')
  return Object.fromEntries(
    [...text.matchAll(/^studio_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  )
}

test('metrics count each ending once, and show the queue and the tokens of the key’s workspace alone', async () => {
  const t = await createTestStudio()
  const [sound, broken] = [await t.addAgent('sound'), await t.addAgent('broken')]
  const busy = await t.addAgent('busy', { maxConcurrentTasks: 1 })
  broken.onStart = () => ({ status: 'failed' })
  busy.onStart = () => ({ status: 'running' })
  await t.addSchedule(sound)
  await t.addSchedule(broken)
  const { runId } = await t.call(t.admin, 'executeAgent', { name: 'busy', input: {} })
  await t.call(t.admin, 'executeAgent', { name: 'busy', input: {} })
  const agent = await t.studio.db.agent.findUniqueOrThrow({ where: { id: busy.id } })
  await t.studio.db.$transaction((tx) =>
    chargeRuns(t.studio, tx, [agent], [{ runId, tokens: 1200, cost: null }], t.clock.now()),
  )

  await t.advance(MINUTE)
  const [first] = await Promise.all([scrape(t), scrape(t)])
  expect(first).toMatchObject({ 'runs_total{state="succeeded"}': 1, 'runs_total{state="skipped"}': 0 })
  await t.advance(MINUTE)
  expect(await scrape(t)).toMatchObject({
    'runs_total{state="succeeded"}': 2,
    'run_reasons_total{state="failed",reason="job_failed"}': 2,
    run_lateness_seconds_count: 4,
    'open_runs{state="queued"}': 1,
    'open_runs{state="running"}': 1,
    queue_wait_seconds: 120,
    'schedules{state="active"}': 2,
    'tokens_today{agent="busy"}': 1200,
    'token_budget{agent="busy"}': 200_000,
    engine_healthy: 1,
    frozen: 0,
  })

  const { key } = await t.call(await t.addWorkspace('other'), 'createKey', { name: 'Prometheus' })
  const others = Object.entries(await scrape(t, key)).filter(([, value]) => value > 0)
  expect(others.map(([name]) => name)).toEqual(['engine_healthy', 'nodes'])
})

test('a slot caught up after a stop shows as late, and each one that was missed counts', async () => {
  const t = await createTestStudio()
  await t.addSchedule(await t.addAgent('sound'), { cron: '1 8 * * *' })
  await t.addSchedule(await t.addAgent('frequent'), { missed: 'none', endsAt: '2027-03-01T08:10:00Z' })
  await t.restart(12.5 * MINUTE)
  await t.advance(MINUTE)
  expect(await scrape(t)).toMatchObject({
    'run_lateness_seconds_bucket{le="300"}': 0,
    'run_lateness_seconds_bucket{le="3600"}': 1,
    'runs_total{state="skipped"}': 10,
  })
})
