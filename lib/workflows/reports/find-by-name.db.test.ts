import { expect, test } from 'vitest'
import type { InputOf } from '@/lib/api/registry'
import type { Actor } from '@/lib/base/actor'
import { createTestStudio } from '@/test/studio'

test('names are found whatever their case and accents, closest first, among what the caller may see', async () => {
  const t = await createTestStudio()
  const member = await t.addMember('member')
  const agent = await t.addAgent('writer', { displayName: 'Écrivain' })
  const add = (name: string, by?: Actor) => t.addSchedule(agent, { name, cron: '@yearly' }, by)
  const find = (actor: Actor, input: InputOf<'findByName'>) => t.call(actor, 'findByName', input)
  const names = async (actor: Actor, input: InputOf<'findByName'>) =>
    (await find(actor, input)).schedules.map(({ name }) => name)

  await add('A résumé')
  await add('Resume (100%) of sales')
  await t.call(member, 'pauseSchedule', { id: (await add('RÉSUMÉ Отчёт', member)).id })
  await t.call(t.admin, 'deleteSchedule', { id: (await add('Resume')).id })
  await t.call(t.admin, 'createMission', { name: 'Équipe' })

  expect(await names(t.admin, { search: 'resume' })).toEqual(['RÉSUMÉ Отчёт', 'Resume (100%) of sales', 'A résumé'])
  expect(await names(t.admin, { search: '%) résu' })).toEqual(['Resume (100%) of sales'])
  expect(await names(t.admin, { search: 'ОТЧЕТ' })).toEqual(['RÉSUMÉ Отчёт'])
  expect(await names(t.admin, { state: 'paused' })).toEqual(['RÉSUMÉ Отчёт'])
  expect(await names(t.admin, { state: 'paused', mine: true })).toEqual([])
  expect(await names(member, { search: 'resume' })).toEqual(['RÉSUMÉ Отчёт'])
  expect((await find(member, { search: 'ecri' })).agents).toEqual([{ name: 'writer', displayName: 'Écrivain' }])
  expect((await find(t.admin, { search: 'equipe' })).missions).toMatchObject([{ name: 'Équipe' }])
  expect((await find(member, { search: 'equipe' })).missions).toEqual([])
  expect(await names(t.admin, { search: 'ssœ\\['.repeat(40) })).toEqual([])
})
