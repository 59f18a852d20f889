import { attempt, noop } from 'es-toolkit'
import { expect, onTestFinished, test } from 'vitest'
import { createSecretBox } from '@/lib/base/secret-box'
import { openDatabase } from '@/lib/db/open'
import { sealDefinition } from '@/lib/subjects/agents/builtin-definition'
import { silentLog } from '@/test/database'
import { dumpDatabase } from '@/test/dump'
import { createStoredStudio, fillStudio, transferOf } from '@/test/stored-data'
import { rotateSecret } from './rotate'

const NEW_SECRET = 'n'.repeat(32)

/** Whatever in the dump looks sealed, as this secret opens it. */
function openAll(dump: string, secret: string): string[] {
  const box = createSecretBox(secret)
  return (dump.match(/v1\.[\w-]{38,}/g) ?? []).flatMap((sealed) => attempt(() => box.open(sealed))[1] ?? []).toSorted()
}

test('a change of secret seals everything again, is whole or not at all, and can be repeated', async () => {
  const { t, storage } = await createStoredStudio()
  await fillStudio(t, `${t.origin}/hook`)
  const { id } = await t.call(t.admin, 'createMission', { name: 'Sales' })
  for (let index = 0; index < 25; index++)
    await t.call(t.admin, 'setSecret', { id, name: 'KEY', value: `sk-live-${index}` })
  await t.call(t.admin, 'createProvider', { name: 'AI', kind: 'openai', baseUrl: t.origin, apiKey: 'provider-key' })
  await t.call(t.admin, 'createKey', { name: 'Script', idempotencyKey: 'once' })
  const definition = sealDefinition(t.studio.secrets, {
    systemPrompt: 'Sum up.',
    mcpServers: { crm: { url: t.origin } },
  })
  await t.studio.db.agent.updateMany({ where: { slug: 'digest' }, data: { definition } })
  const texts = openAll(await dumpDatabase(t.studio.db), storage.secret)
  expect(texts).toEqual(expect.arrayContaining(['sk-live-0', 'provider-key', JSON.stringify({ url: t.origin })]))

  const next = { prepare: () => NEW_SECRET, adopt: noop }
  const transfer = transferOf(storage)
  await expect(rotateSecret(transfer, next)).rejects.toThrow(/Stop (every node|that one)/)
  await t.close()
  const wrong = transferOf({ ...storage, secret: 'w'.repeat(32) })
  await expect(rotateSecret(wrong, next)).rejects.toThrow('STUDIO_SECRET is not')
  function progress(step: string): void {
    if (step.includes('tool_servers')) throw new Error('Interrupted')
  }
  await expect(rotateSecret({ ...transfer, progress }, next)).rejects.toThrow('Interrupted')

  expect(await rotateSecret(transfer, next)).toEqual({ resealed: texts.length, unreadable: 0 })
  expect(await rotateSecret(transfer, next)).toEqual({ resealed: 0, unreadable: 0 })
  await expect(openDatabase(storage, silentLog)).rejects.toThrow('STUDIO_SECRET is not')
  const { db, close } = await openDatabase({ ...storage, secret: NEW_SECRET }, silentLog)
  onTestFinished(close)
  const dump = await dumpDatabase(db)
  expect([openAll(dump, NEW_SECRET), openAll(dump, storage.secret)]).toEqual([texts, []])
  expect(await db.session.count()).toBe(0)
  expect(await db.idempotencyKey.findMany()).toMatchObject([{ sealedSecret: null }])
})
