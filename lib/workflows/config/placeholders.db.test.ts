import { expect, test } from 'vitest'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

const fileWith = (taskPrompt: string, builtin = true) => `agents:
  - name: digest
    ${builtin ? 'systemPrompt: You keep watch.' : ''}
    schedule:
      cron: "0 9 1 1 *"
      taskPrompt: ${taskPrompt}
      includePreviousResult: true
`

test('a file may pass on the previous result, and an unknown placeholder stops it only when it is new', async () => {
  const t = await createTestStudio()
  const apply = (yaml) => t.call(t.admin, 'applyConfig', { yaml })
  const startWith = (yaml) => applyAtStart(t.studio, readConfig(yaml, { now: t.clock.now(), env: {} }))
  const misspelt = fileWith('Since {{studio.sinse}}')
  const problem = {
    line: 6,
    path: 'agents.0.schedule.taskPrompt',
    message: expect.stringContaining('{{studio.since}}'),
  }
  await expect(apply(misspelt)).rejects.toMatchObject({ problems: [problem] })
  await expect(startWith(misspelt)).rejects.toMatchObject({ problems: [problem] })
  await expect(apply(fileWith('Look', false))).rejects.toMatchObject({ problems: [{ line: 7 }] })

  await apply(fileWith('Since {{studio.since}}'))
  const { yaml } = await t.call(t.admin, 'exportConfig', {})
  expect(yaml).toMatch(/Since {{studio.since}}.*includePreviousResult: true/s)

  await t.studio.db.schedule.updateMany({ data: { input: { taskPrompt: 'Since {{studio.sinse}}' } } })
  await startWith(misspelt)
  expect(await apply(misspelt)).toMatchObject({ warnings: expect.arrayContaining([expect.objectContaining(problem)]) })
})
