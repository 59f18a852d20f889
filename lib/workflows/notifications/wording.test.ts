import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { LOCALES, type Locale } from '@/lib/base/locale'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { ALERT_KINDS, type AlertKind } from '@/lib/subjects/alerts/kinds'
import { judgeChatBody } from '@/test/chats'
import { asEmail, asWebhookBody } from './alert-formats'
import type { Group } from './digest'
import { MAX_QUOTE_LENGTH } from './quote'
import { describeGroups, messageTitle } from './wording'

const HOME = 'https://studio.example.com/w/acme'

function group(kind: AlertKind, count: number, name = 'Digest', message: string | null = null): Group {
  const facts = {
    at: '2027-03-01T09:00:00.000Z',
    agent: 'writer',
    agentName: name,
    missionId: 'm',
    runId: null,
    message,
  }
  const items = range(Math.min(count, 10)).map((n) => ({ ...facts, name, scheduleId: `s${n}`, reason: 'job_failed' }))
  return { kind, count, items }
}

function letter(groups: Group[], locale: Locale = 'en') {
  const words = { title: messageTitle(locale, groups), groups: describeGroups(locale, HOME, groups) }
  return {
    id: '1',
    at: new Date(0),
    test: false,
    locale,
    workspace: { slug: 'acme', name: 'Acme' },
    home: HOME,
    ...words,
  }
}

test.each(LOCALES)('every kind is worded in %s, for one schedule and for many', (locale) => {
  for (const kind of ALERT_KINDS) {
    const one = asEmail(letter([group(kind, 1)], locale))
    const many = asEmail(letter([group(kind, 120)], locale))
    expect(one.subject).toContain('Digest')
    expect(many.subject).toContain('120')
    expect(many.text).toContain('110')
    expect(one.text + many.text).not.toMatch(/[{}]|(alerts|reasons)\.\w/)
  }
})

test('a name stays text', () => {
  const message = letter([group('first_failure', 1, '<!channel> & {count}\r\nBcc: x@example.com')])
  expect(asEmail(message).subject).toBe('[Acme] “<!channel> & {count} Bcc: x@example.com” failed')
  const { text } = JSON.parse(asWebhookBody('slack', message))
  expect(text).toContain(`<${HOME}/schedules/s0|&lt;!channel&gt; &amp; {count} Bcc: x@example.com>`)
  expect(text).not.toContain('<!')
})

test('an agent’s words follow the reason, and stay text', () => {
  const message = letter([group('first_failure', 1, 'Digest', '<!here> {label} balance too low')])
  expect(asEmail(message).text).toContain('“<!here> {label} balance too low” · Agent reported a failure')
  expect(JSON.parse(asWebhookBody('slack', message))).toMatchObject({
    text: expect.stringContaining('“&lt;!here&gt; {label} balance too low” · Agent reported a failure'),
    unfurl_links: false,
    unfurl_media: false,
  })
})

test.each(['slack', 'teams', 'discord'] as const)('%s takes the longest message, and a short one whole', (format) => {
  const read = (groups: Group[]) => judgeChatBody(format, asWebhookBody(format, letter(groups, 'fr'))).message
  const longest = ALERT_KINDS.map((kind) =>
    group(kind, 10_000, 'n'.repeat(MAX_NAME_LENGTH), 'w'.repeat(MAX_QUOTE_LENGTH)),
  )
  expect(read(longest)?.text).toContain('planifications')
  expect(read([group('first_failure', 1, '@everyone <at>Ann</at> <!here>', 'Disk full')])).toMatchObject({
    text: expect.stringContaining('Disk full'),
    pings: [],
    unfurls: false,
  })
})

test('links lead to the fix', () => {
  const groups = [group('input_rejected', 1), group('capability_withdrawn', 50), group('capability_back', 50)]
  expect(describeGroups('en', '', groups).map(({ link }) => link)).toEqual([
    '/schedules/s0/edit',
    '/agents/writer',
    '/schedules?pauseReason=capability_withdrawn',
  ])
})
