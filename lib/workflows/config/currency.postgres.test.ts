import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

test('a file sets the currency, and a restart leaves one that an admin has set since', async () => {
  const t = await createTestStudio()
  const call = (name, input = {}) => t.call(t.admin, name, input)
  const currency = async () => (await call('getWorkspace')).currency
  const fileWith = (written: string) => `currency: ${written}\nagents: []`
  const start = (yaml: string) => applyAtStart(t.studio, readConfig(yaml, { now: t.clock.now() }))
  const euros = { code: 'EUR', rate: 0.92 }

  await start(fileWith('{code: eur, rate: 0.92}'))
  const { yaml } = await call('exportConfig')
  expect(parse(yaml).currency).toEqual(euros)
  for (const same of [yaml, 'agents: []']) expect((await call('applyConfig', { yaml: same })).changes).toEqual([])

  await call('updateWorkspace', { currency: { code: 'EUR', rate: 0.95 } })
  await start(fileWith('{code: EUR, rate: 0.92}'))
  expect(await currency()).toEqual({ code: 'EUR', rate: 0.95 })
  for (const bad of ['{code: EURO, rate: 1}', '{code: USD, rate: 2}', '{code: EUR, rate: -1}', '{code: EUR}', 'EUR']) {
    await expect(call('applyConfig', { yaml: fileWith(bad) })).rejects.toThrow(/code|rate|currency/)
  }
  expect((await call('applyConfig', { yaml })).changes).toMatchObject([{ kind: 'workspace', fields: [{ to: euros }] }])
  await start(fileWith('null'))
  expect(await currency()).toBeNull()
})
