import { expect, test, vi } from 'vitest'
import { HOUR, later, SECOND } from '@/lib/base/time'
import { connectAgents, controllerOptions, quickAgent, startJob, untilStopped } from '@/test/remote'
import { createTestStudio } from '@/test/studio'
import { settingsFromEnv } from './settings'

const runOf = (t, id) => t.call(t.admin, 'getRun', { id })

/** Studio's own end of the wire, without the engine, so that a test can send any start that it likes. */
async function starterOf(t, slug) {
  const driver = t.studio.drivers.of(await t.studio.db.agent.findFirstOrThrow({ where: { slug } }))
  const caller = { workspaceSlug: t.admin.workspaceSlug, missionId: 'mission', userId: 'user' }
  return async (id, input = {}) => (await driver.prepareStart({ ...caller, id, input })(new AbortController().signal))()
}

test('a repeated key gets its first result, and a key reused for other input is refused', async () => {
  const t = await createTestStudio()
  const run = vi.fn(async () => {})
  await connectAgents(t, [quickAgent('writer', { run })])
  const start = await starterOf(t, 'writer')

  const [first, ...repeats] = await Promise.all([start('a', { n: 1 }), start('a', { n: 1 })])
  expect(first.kind).toBe('accepted')
  expect([...repeats, await start('a', { n: 1 })]).toEqual([first, first])
  expect(await start('a', { n: 2 })).toEqual({ kind: 'refused', message: 'This key was used for another request.' })
  expect(run).toHaveBeenCalledTimes(1)

  await start('b', { n: 1 })
  expect(run).toHaveBeenCalledTimes(2)
})

test('runs nothing for a wrong key or a token that is not good', async () => {
  const t = await createTestStudio()
  const run = vi.fn(async () => {})
  const { studio } = controllerOptions(t)
  const faults = {
    wrong_issuer: { studio: { ...studio, issuer: `${t.origin}/` } },
    jwks_unavailable: { studio: { ...studio, jwksUrl: `${t.origin}/api/nothing` } },
    expired: { now: () => later(t.studio.clock.now(), HOUR) },
  }
  for (const [slug, options] of Object.entries(faults)) {
    const { url } = await connectAgents(t, [quickAgent(slug, { run })], options)
    const start = await starterOf(t, slug)
    expect(await start('a')).toMatchObject({ cause: 'token_refused', message: `workspace_authorization_${slug}` })
    expect((await fetch(`${url}/a2a`, { method: 'POST', headers: { 'x-api-key': 'wrong' } })).status).toBe(401)
  }
  expect(run).not.toHaveBeenCalled()
})

test.each([true, false])('Studio learns how each job ends, with push %s', async (push) => {
  const t = await createTestStudio()
  const runs = {
    good: async ({ step }) => ({ result: await step('Write', () => 'Done'), cost: 2 }),
    bad: ({ step }) => step('Write', () => Promise.reject(new Error('Out of paper'))),
    waiting: ({ awaitPerson, signal }) => awaitPerson('Approve the draft', untilStopped({ signal })),
  }
  await connectAgents(
    t,
    Object.entries(runs).map(([slug, run]) => quickAgent(slug, { run, push })),
  )
  const ids = await Promise.all(Object.keys(runs).map((slug) => startJob(t, slug)))
  const outcomes = () => Promise.all(ids.map((id) => runOf(t, id)))
  await expect.poll(async () => (await outcomes()).every(({ attempts }) => attempts.length > 0)).toBe(true)
  if (!push) await t.advance(5 * SECOND)

  await expect.poll(outcomes).toMatchObject([
    { state: 'succeeded', result: 'Done', cost: 2, cases: [{ steps: [{ title: 'Write', status: 'completed' }] }] },
    { state: 'failed', message: expect.stringContaining('Out of paper'), cases: [{ steps: [{ status: 'failed' }] }] },
    { state: 'running', reason: 'awaiting', message: expect.stringContaining('Approve the draft') },
  ])
})

test("says what is wrong with its settings, in Studio's words when they are refused", async () => {
  const t = await createTestStudio()
  expect(() => settingsFromEnv({ SUPERVAIZE_API_KEY: 'key' })).toThrow(
    'Set SUPERVAIZE_API_URL, SUPERVAIZE_WORKSPACE_ID',
  )
  await expect(connectAgents(t, [], controllerOptions(t, t.apiKey))).rejects.toThrow(/401.*not an agent key/)
})
