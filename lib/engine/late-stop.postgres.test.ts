import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { createTestStudio } from '@/test/studio'

test('a job that timed out while its agent was out of reach is stopped once the agent is back', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  agent.onStart = () => ({ status: 'running' })
  await t.addSchedule(agent, { cron: '1 8 * * *', timeoutSeconds: 60 })
  await t.advance(35 * SECOND)
  agent.down = true
  await t.advance(3 * MINUTE)
  expect(await t.studio.db.run.findMany()).toMatchObject([{ state: 'timed_out', open: false }])
  agent.down = false
  await t.advance(MINUTE)
  expect(agent.stops).toEqual([agent.starts[0].id])
  expect((await t.call(t.admin, 'getRunTotals', {})).runs).toBe(1)
})
