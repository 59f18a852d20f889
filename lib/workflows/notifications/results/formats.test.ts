import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { judgeChatBody } from '@/test/chats'
import { DIGEST, hostileMarkdown } from '@/test/markdown'
import { asResultBody, asResultEmail, type ResultMessage } from './formats'

const CHATS = ['slack', 'teams', 'discord'] as const
const LINK = 'https://studio.example.com/w/acme/runs/1'
const SLOT = new Date('2027-03-01T23:30:00Z')

function message(result: string | null, differences: Partial<ResultMessage> = {}): ResultMessage {
  return {
    ...{ runId: '1', scheduleId: '2', missionId: '3', agent: 'writer', origin: 'schedule', nothingNew: false },
    ...{ scheduledFor: SLOT, dueAt: SLOT, finishedAt: SLOT, at: SLOT, timezone: 'Europe/Paris', locale: 'en' },
    ...{ title: 'Daily digest', workspace: { slug: 'acme', name: 'Acme' }, link: LINK, result },
    ...differences,
  }
}

test.each(CHATS)(
  '%s takes any result and title, and no ping, preview or link of the text’s own gets through',
  (format) => {
    const property = fc.property(
      hostileMarkdown,
      hostileMarkdown,
      fc.constantFrom(1, 1, 1, 30),
      (result, title, times) => {
        const body = asResultBody(format, message(result.repeat(times), { title: title.slice(0, MAX_NAME_LENGTH) }))
        const { message: shown } = judgeChatBody(format, body)
        expect(shown).toMatchObject({ pings: [], unfurls: false })
        expect(shown?.text).not.toMatch(/@(everyone|here|channel)|<[@!#]|<at>/)
        // Each link is one that Studio wrote, and those show their hosts.
        if (format === 'slack') expect(shown?.text.replace(/<(https?|mailto):[^<>|]*\|[^<>]*>/g, '')).not.toContain('<')
        if (format === 'discord') expect(shown?.text.replace(/\\./gs, '')).not.toMatch(/\]\((?!<https?:)/)
      },
    )
    fc.assert(property, { seed: 2, numRuns: 300 })
  },
)

test.each(CHATS)('%s gets a short result whole, and a long one cut with a link to the rest', (format) => {
  const read = (result: string) => judgeChatBody(format, asResultBody(format, message(result))).message?.text
  expect(read(DIGEST)).toMatch(/Daily digest.*Mar 2, 2027, 00:30 \(Europe\/Paris\).*Checkout.*12.*since 09:10\.$/s)
  for (const long of [DIGEST.repeat(250), '日本語'.repeat(30_000), '<&>'.repeat(30_000)]) {
    expect(read(long)).toMatch(/^.{1500,}Read the whole result in Studio/s)
  }
})

test('an email holds the whole of a long result, in both parts, and keeps the title text', () => {
  const { subject, text, html } = asResultEmail(message(`${DIGEST.repeat(250)}\nThe end`, { title: '<b>Q&A</b>' }))
  expect(subject).toBe('<b>Q&A</b> – Mar 2, 2027')
  expect(html).not.toContain('<b>')
  for (const part of [text, html]) expect(part.includes('The end') && part.includes(LINK)).toBe(true)
})

test('an empty result is said in words', () => {
  expect(asResultEmail(message(' \n')).text).toContain('The run succeeded, and its result is empty.')
  expect(asResultBody('slack', message(null, { nothingNew: true, locale: 'fr' }))).toContain('Rien de nouveau.')
})
