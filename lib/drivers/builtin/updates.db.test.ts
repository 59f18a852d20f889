import { expect, test } from 'vitest'
import { createBuiltinStudio } from '@/test/builtin'
import { serveProvider } from '@/test/provider'
import { createCommitter } from './committer'

test('jobs that share a commit are held to the limits between them, and a repeated update charges once', async () => {
  const { ai } = await serveProvider('anthropic', [])
  // The three starts are actions too, so one is left.
  const t = await createBuiltinStudio(ai, {}, { maxTokensPerDay: 1000, maxActionsPerMinute: 4 })
  const { db } = t.studio
  await t.switchNode().close()
  for (let count = 0; count < 3; count++) await t.start()
  await expect.poll(() => db.builtinJob.count()).toBe(3)
  const jobs = await db.builtinJob.findMany({ select: { runId: true, agentId: true, holder: true } })
  const { commit } = createCommitter(t.studio)
  const askAll = async (request, number) => {
    const step = { number, kind: request.kind, status: 'running', startedAt: t.clock.now() }
    const verdicts = jobs.map((job) => commit({ ...job, next: { request, step: { ...step, runId: job.runId } } }))
    return (await Promise.all(verdicts)).map(({ kind }) => kind)
  }

  expect(await askAll({ kind: 'tool' }, 1)).toEqual(['granted', 'wait', 'wait'])
  expect(
    await askAll({ kind: 'model', input: { estimate: 50, bound: 100 }, maxOutputTokens: 300, price: null }, 2),
  ).toEqual(['granted', 'granted', 'wait'])
  expect(await db.runStep.count()).toBe(3)

  await commit({ ...jobs[0], charge: { tokens: 150, cost: null } })
  const outcomes = await Promise.allSettled([
    commit({ ...jobs[0], charge: { tokens: 150, cost: null } }),
    commit({ ...jobs[1], departure: {} }),
    commit({ ...jobs[2], steps: [{ runId: jobs[2].runId, number: 1 }] }),
  ])
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected'])
  expect(await t.tokensToday()).toBe(150 + 400)
})
