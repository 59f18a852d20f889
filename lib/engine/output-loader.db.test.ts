import { expect, test } from 'vitest'
import { SECOND } from '@/lib/base/time'
import { connectAgents, quickAgent, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

test("a step's outputs outlive their agent, and the last text is the result when there is no other", async () => {
  const t = await createTestStudio()
  async function write({ step, setMetadata }) {
    await step('Draft', ({ output, addCost }) => {
      output({ title: 'Draft', content: 'A draft' })
      addCost(0.25)
    })
    await step('Finish', ({ output }) => {
      output({ title: 'Report', content: '# Sales' })
      output({ title: 'Figures', content: '{"sales":3}', mediaType: 'application/json' })
      output({ title: 'Chart', content: 'iVBOR', mediaType: 'image/png' })
    })
    setMetadata({ region: 'North' })
  }
  const controller = await connectAgents(t, [
    quickAgent('writer', { run: write, push: false }),
    quickAgent('teller', { run: (job) => write(job).then(() => ({ result: 'Told' })), push: false }),
  ])
  const [id, toldId] = [await startJob(t, 'writer'), await startJob(t, 'teller')]
  await t.advance(10 * SECOND)
  await controller.close()

  expect(await t.call(t.admin, 'getRun', { id: toldId })).toMatchObject({ state: 'succeeded', result: 'Told' })
  const run = await t.call(t.admin, 'getRun', { id })
  expect(run).toMatchObject({ state: 'succeeded', result: '# Sales', cost: null })
  const [{ metadata, steps }] = run.cases
  expect([metadata, steps[0].cost]).toEqual([{ region: 'North' }, 0.25])
  const outputs = steps.flatMap((step) => step.outputs)
  expect(outputs.map(({ title, state, message }) => [title, state, message])).toEqual([
    ['Draft', 'loaded', null],
    ['Report', 'loaded', null],
    ['Figures', 'loaded', null],
    ['Chart', 'unavailable', 'Studio loads only outputs that are text.'],
  ])
  expect(await t.call(t.admin, 'getRunOutput', { id, key: outputs[0].key })).toEqual({ content: 'A draft' })
  await expect(t.call(t.admin, 'getRunOutput', { id, key: outputs[3].key })).rejects.toMatchObject({
    code: 'not_found',
  })
  expect(controller.calls.map(({ input }) => input.artifact?.title)).not.toContain('Chart')
})
