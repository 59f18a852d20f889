import { range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DIGEST, hostileMarkdown } from '@/test/markdown'
import { fitBlocks } from './cut'
import { toDiscord } from './discord'
import { toHtml } from './html'
import { parseMarkdown } from './parse'
import { toSlack } from './slack'
import { toPlainText } from './text'

const html = (text: string) => toHtml(parseMarkdown(text))
const plain = (text: string) => toPlainText(parseMarkdown(text))
const withoutTags = (text: string) => text.replace(/<[^>]*>/g, '')

test('a digest keeps its structure in each markup', () => {
  const blocks = parseMarkdown(DIGEST)
  const grid = 'Queue     Open  Oldest\n--------  ----  ------\nBilling      3  2 days\nCheckout    12  5 days'
  expect(toSlack(blocks).split('\n\n')).toEqual([
    "*Yesterday's tickets*",
    '*14 opened*, 11 closed. The _checkout_ queue is ~stable~ growing.',
    `\`\`\`\n${grid}\n\`\`\``,
    '*To do*',
    '1. Answer <https://help.example.com/t/4411|ticket 4411> (help.example.com)\n2. Check `retry_limit`\n    • in staging first',
    '> Card payments fail since 09:10.',
  ])
  expect(toDiscord(blocks)).toContain('**14 opened**, 11 closed. The *checkout* queue is ~~stable~~ growing.')
  expect(toDiscord(blocks)).toContain('[ticket 4411](<https://help.example.com/t/4411>) (help.example.com)')
  expect(toPlainText(blocks)).toContain(`${grid}\n\nTo do\n\n1. Answer ticket 4411 <https://help.example.com/t/4411>\n`)
  expect(toHtml(blocks)).toContain('<td align="left">Checkout</td><td align="right">12</td>')
  expect(toHtml(blocks)).toMatch(/^<h3>Yesterday.*<h4>To do<\/h4><ol start="1"><li>Answer <a /)
})

test('a table that is too wide for columns becomes a list', () => {
  const note = 'word '.repeat(20).trim()
  expect(plain(`| Id | Note |\n|-|-|\n| 7 | ${note} |\n| 8 | |`)).toBe(`• Id: 7 · Note: ${note}\n• Id: 8`)
})

test.each([
  ['lines of plain text', 'Disk: 91%\nLoad:  0.4', 'Disk: 91%\nLoad:  0.4'],
  ['names and sums', 'snake_case_name is 2 * 3 * 4, in List<String>', 'snake_case_name is 2 * 3 * 4, in List<String>'],
  [
    'JSON',
    '{"id":12345678901234567890,"a":["*b*, {c}"],"d":{}}',
    '{\n  "id": 12345678901234567890,\n  "a": [\n    "*b*, {c}"\n  ],\n  "d": {}\n}',
  ],
])('%s read as they were meant', (_, text, expected) => {
  expect(plain(text)).toBe(expected)
})

test.each([
  ['[https://bank.example](https://evil.example/x)', 'https://bank.example (evil.example)'],
  ['<https://bank.example@evil.example>', 'https://bank.example@evil.example (evil.example)'],
  ['[apple.com](https://аpple.com)', 'apple.com (xn--pple-43d.com)'],
  ['![Chart](https://evil.example/p.png)', 'Chart (evil.example)'],
  ['[Write](mailto:ann@example.com?bcc=eve@evil.example)', 'Write (ann@example.com)'],
  ['See https://example.com/a or ann@example.com', 'See https://example.com/a or ann@example.com'],
])('the link in %s shows where it goes', (text, shown) => {
  expect(html(text)).toContain('<a href=')
  expect(html(text)).not.toContain('bcc')
  expect(withoutTags(html(text))).toBe(shown)
})

test.each(['javascript:alert(1)', 'data:text/html,x', 'file:///etc/passwd', '/api/keys', '//evil.example'])(
  'a link to %s leaves only its text',
  (address) => {
    expect(html(`[Open](${address})`)).toBe('<p>Open</p>')
  },
)

const OWN_TAG =
  /<\/?(p|h[345]|pre|code|blockquote|[uo]l|li|[hb]r|table|thead|tbody|t[rhd]|strong|em|s|a|div)( start="\d+"| align="\w+"| style="overflow-x:auto" tabindex="0"| href="(https?|mailto):[^"<>]*" target="_blank" rel="noreferrer nofollow")?>/g

test('no text puts a tag, a script address or a hidden link in the HTML, however it is cut', () => {
  const property = fc.property(hostileMarkdown, fc.integer({ min: 1, max: 2000 }), (text, limit) => {
    const output = toHtml(fitBlocks(parseMarkdown(text), limit, (kept) => toHtml(kept).length).kept)
    expect(output.length).toBeLessThanOrEqual(limit)
    expect(output.replace(OWN_TAG, '')).not.toMatch(/[<>\0\u202e\p{Cs}]/u)
    for (const [, host, label, after] of output.matchAll(
      /href="https?:\/\/(?:[^/"]*@)?([^/"]*)[^>]*>(.*?)<\/a>(?=(.*))/g,
    )) {
      const showsHost = `${withoutTags(label).replace(/^https?:\/\//, '')}/`.startsWith(`${host}/`)
      expect(showsHost || after.startsWith(` (${host})`), output).toBe(true)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 1500 })
})

const SIZE = 100_000

test.each([
  ['quotes', `${'>'.repeat(SIZE)} end`],
  ['lists', `${'- '.repeat(SIZE / 2)}end`],
  ['emphasis', `${'*a **a '.repeat(SIZE / 14)}end${' a** a*'.repeat(SIZE / 14)}`],
  ['brackets', `${'!['.repeat(SIZE / 3)}end${']'.repeat(SIZE / 3)}`],
  ['arrays', `${'['.repeat(SIZE / 2)}"end"${']'.repeat(SIZE / 2)}`],
  ['tables of missing cells', `${`${'a|'.repeat(250)}\n${'-|'.repeat(250)}\n${'a\n'.repeat(250)}\n`.repeat(66)}end`],
  ['a long header', `| ${'a'.repeat(SIZE / 2)} |\n|-|\n${'b\n'.repeat(5000)}end`],
  ['references', `[a]: https://example.com/${'a'.repeat(900)}\n\n${'[a] '.repeat(SIZE / 4)}end`],
])('a result made of %s keeps its text, and does not swell', (_, text) => {
  const blocks = parseMarkdown(text)
  for (const output of [toHtml(blocks), toPlainText(blocks)]) {
    expect(output.includes('end')).toBe(true)
    expect(output.length).toBeLessThan(20 * SIZE)
  }
})

test.each([
  [
    'an item',
    range(50)
      .map((n) => `- Item number ${n}`)
      .join('\n'),
    /• Item number \d+$/,
  ],
  [
    'a row',
    `| Name | N |\n|-|-|\n${range(50)
      .map((n) => `| Row | ${n} |`)
      .join('\n')}`,
    /^Name {2}N\n.*Row +\d+$/s,
  ],
  ['a sentence', 'This is one sentence. '.repeat(50), /sentence\. …$/],
  ['a paragraph, and not a heading', `${'a '.repeat(90)}end\n\n## Next\n\n${'b '.repeat(90)}`, /end$/],
])('a long result ends after %s', (_, text, ending) => {
  const { kept, cut } = fitBlocks(parseMarkdown(text), 200, (some) => toPlainText(some).length)
  expect(cut).toBe(true)
  expect(toPlainText(kept)).toMatch(ending)
  expect(toPlainText(kept).length).toBeGreaterThan(150)
})
