import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { dumpDatabase } from '@/test/dump'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

const REFERENCE = ['$', '{CRM_KEY}'].join('')

const fileWith = (value: string, name = 'CRM_KEY'): string => `
missions:
  - name: Sales/EU
    secrets: {crm_key: '${value}'}
agents:
  - name: crm
    mission: sales/eu
    schedule: {cron: '* * * * *', input: {key: '{{studio.secret.${name}}}'}}
`

test('a start takes a secret from the environment, and no apply, export or table shows it', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('crm')
  const startWith = (CRM_KEY: string) =>
    applyAtStart(t.studio, readConfig(fileWith(REFERENCE), { now: t.clock.now(), env: { CRM_KEY } }))
  const apply = (yaml: string) => t.call(t.admin, 'applyConfig', { yaml })
  await expect(apply(fileWith(REFERENCE))).rejects.toThrow('can read the environment')
  await expect(apply(fileWith('stored'))).rejects.toThrow('Write its value')
  await expect(apply(fileWith('sk-live-typed', 'OTHER'))).rejects.toThrow('no secret named OTHER')
  expect(() => startWith('short')).toThrow('at least 8')

  await startWith('sk-live-first')
  await t.advance(MINUTE)
  const { yaml } = await t.call(t.admin, 'exportConfig', {})
  expect(yaml).toContain('CRM_KEY: stored')
  for (const same of [yaml, fileWith(REFERENCE)]) expect((await apply(same)).changes).toEqual([])

  // What was set since lasts, until the variable changes.
  expect((await apply(fileWith('sk-live-typed'))).changes).toMatchObject([
    { kind: 'secret', name: 'Sales/EU/CRM_KEY', fields: [{ from: 'stored', to: 'new' }] },
  ])
  await startWith('sk-live-first')
  await t.advance(MINUTE)
  await startWith('sk-live-second')
  await t.advance(MINUTE)
  expect(agent.starts.map(({ input }) => input.key)).toEqual(['sk-live-first', 'sk-live-typed', 'sk-live-second'])
  expect(await dumpDatabase(t.studio.db)).not.toContain('sk-live')
})
