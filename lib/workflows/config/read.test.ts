// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file’s environment references
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { parse, stringify } from 'yaml'
import { mutationsOf, UNSTORABLE } from '@/test/mutations'
import { readConfigFile } from './file'
import { BadConfig } from './problems'
import { readConfig } from './read'
import { MAX_CONFIG_BYTES } from './yaml-source'

const now = new Date('2030-01-01T00:00:00Z')
const example = readFileSync('examples/studio.yaml', 'utf8')
const agentsOf = (text: string) => readConfig(text, { now }).agents

function problemsOf(text: string, env?: Record<string, string>): string[] {
  try {
    readConfig(text, { now, env })
    return []
  } catch (error) {
    if (!(error instanceof BadConfig)) throw error
    return error.problems.map(({ line, column, message }) => `${line}:${column} ${message}`)
  }
}

const withSchedule = (...lines: string[]) =>
  ['agents:', '  - name: a', '    schedule:', ...lines.map((line) => `      ${line}`)].join('\n')
const withServer = (server: string) =>
  `agents:\n  - name: a\n    systemPrompt: Help.\n    mcpServers:\n      tickets: ${server}`

test('the example is read with its timings, inputs and guards', () => {
  expect(agentsOf(example)).toMatchObject([
    {
      slug: 'writing-tips',
      builtin: { timeoutSeconds: 3600 },
      guards: { maxTokensPerDay: 20_000, maxActionsPerMinute: null, triggerRoles: ['admin', 'member'] },
      schedules: [
        { name: 'writing-tips', timing: { timezone: 'Europe/Paris' }, input: { taskPrompt: expect.any(String) } },
      ],
    },
    { slug: 'report-writer', builtin: null, schedules: [{ name: 'weekly' }, { policies: { pauseAfterFailures: 3 } }] },
  ])
})

test('a schedule that names no zone is in UTC', () => {
  expect(agentsOf(withSchedule("cron: '@daily'"))[0]?.schedules[0]?.timing).toMatchObject({
    cron: '0 0 * * *',
    timezone: 'UTC',
  })
})

test.each([
  ['CRLF', example.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\uFEFF${example}`],
  ['days and zones in another case', example.replace('MON', 'mon').replace('Europe/Paris', 'europe/PARIS')],
  ['names and roles in another case', example.replace('writing-tips', 'Writing-Tips').replace('admin', 'Admin')],
  ['spaces at the ends of lines', example.replaceAll('\n', '  \n')],
  ['document marks', `---\n${example}---\n`],
  ['JSON', JSON.stringify(parse(example), null, '\t')],
])('%s gives the same result', (_, text) => {
  expect(agentsOf(text)).toEqual(agentsOf(example))
})

test('anchors and merge keys share settings', () => {
  const agents = agentsOf('agents:\n  - &base { name: a, limits: { maxTokensPerDay: 5 } }\n  - { <<: *base, name: b }')
  expect(agents[1]).toMatchObject({ slug: 'b', guards: { maxTokensPerDay: 5 } })
})

test.each([
  ['', /^1:1 The file is empty/],
  [example.replace('  - name', '\t- name'), /^4:1 .*tab/],
  [example.replace('name: ', 'name:\u00a0'), /^4:5 .*no-break space/],
  ['agents:\n\u00a0 - name: a\n\u00a0   mission: b', /no-break space/],
  [`\`\`\`yaml\n${example}\`\`\`\n`, /^1:1 .*code fence/],
  [withSchedule("cron: '@daily'", 'taskPrompt: Post to #support'), /^5:19 .*as a comment/],
  [withSchedule('cron: 0 9 * * MON #2'), /^4:13 .*as a comment/],
  [withSchedule("cron: '@daily'", 'taskPrompt: Post it', '#timezone: UTC', 'tz: UTC'), /^7:7 Unknown key/],
  ['agents:\n  - name: a\n    name: b', /^3:5 Duplicate key “name”: it is already set on line 2/],
  [withSchedule('cron: */5 * * * *'), /^4:13 An unquoted \*/],
  [withSchedule('cron: * * * * *'), /^4:13 An unquoted \*/],
  [withSchedule('cron: @daily'), /^4:13 .*in quotes/],
  [withSchedule("cron: '0 25 * * *'"), /^4:13 .*25/],
  [withSchedule("cron: '@daily'", 'timezon: UTC'), /^5:7 Unknown key “timezon”. Did you mean “timezone”/],
  [withSchedule("cron: '@daily'", 'timezone: Europe/Pariss'), /^5:17 .*Europe\/Paris\b/],
  [withSchedule("cron: '@daily'", 'input: { zip: 01234 }'), /^5:21 YAML reads this as the number 1234/],
  [withSchedule("cron: '@daily'", 'taskPrompt: a', 'input: { b: c }'), /^6:7 .*cannot have both/],
  [withSchedule("cron: '@daily'", 'taskPrompt: Use ${TOKEN}'), /^5:19 .*environment reference/],
  [withSchedule("cron: '@daily'", `input: { text: ${'x'.repeat(300_000)} }`), /input is too large/],
  [withSchedule('timezone: UTC'), /^3:5 The schedule has no timing/],
  ['agents: [{ name: a }, { name: A }]', /^1:31 Duplicate agent/],
  ['agents: [{ name: a, model: m }]', /^1:21 .*only for built-in agents/],
  ["agents: [{ name: a, systemPrompt: b, schedule: { cron: '@daily' } }]", /Add a taskPrompt/],
  ['agents: [{ name: a, limits: { maxTokensPerDay: 150k } }]', /^1:48 .*whole number/],
  ['agents: [{ name: a, permissions: { trigger: [owner] } }]', /admin, member, viewer/],
  [withServer('{ url: ftp://host }'), /^5:23 .*http or https/],
  [withServer('{ url: http://host, command: run }'), /either a url or a command/],
  ['agents: []\n---\nagents: []', /^2:1 A second YAML document/],
])('mistake %# is told once, with its place and cause', (text, problem) => {
  expect(problemsOf(text)).toEqual([expect.stringMatching(problem)])
})

test('every error is reported at once, in the order of the file', () => {
  const text = example
    .replace('limits', 'limit')
    .replace('0 9 * * MON', '0 9 * *')
    .replace('pauseAfterFailures: 3', 'pauseAfterFailures: 0')
    .replace('"30 7 * * FRI"', '*/5 * * * *')
  expect(problemsOf(text).map((problem) => Number.parseInt(problem, 10))).toEqual([9, 12, 20, 27])
})

test('references are checked only against a given environment, and no message shows a value', () => {
  const text = withServer("{ url: '${ADDRESS}', headers: { Authorization: 'Bearer ${TOKEN}' } }")
  expect(problemsOf(text)).toEqual([])
  expect(problemsOf(text, { ADDRESS: 'http://127.0.0.1', TOKEN: 't' })).toEqual([])
  const problems = problemsOf(text, { ADDRESS: 'hidden-value' })
  expect(problems).toEqual([expect.stringContaining('http or https'), expect.stringContaining('TOKEN is not set')])
  expect(problems.join()).not.toContain('hidden-value')
})

test('a program gets its arguments as they were typed', () => {
  const [agent] = agentsOf(withServer('{ command: run, args: [1.10, 007, true] }'))
  expect(agent?.builtin?.mcpServers).toEqual({ tickets: { command: 'run', args: ['1.10', '007', 'true'] } })
})

test('size, nesting and alias expansion are bounded', () => {
  const levels = Array.from({ length: 12 }, (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level}, `.repeat(9)}]`)
  expect(problemsOf(['l0: &l0 text', ...levels].join('\n'))).toEqual([expect.stringContaining('aliases expanded')])
  expect(problemsOf('agents: &loop [*loop]')).toEqual([expect.stringContaining('alias')])
  expect(problemsOf(`agents: ${'['.repeat(100_000)}`)).toEqual([expect.stringContaining('nested too deeply')])
  expect(problemsOf(`#${' '.repeat(MAX_CONFIG_BYTES)}`)).toEqual([expect.stringContaining('too large')])
})

describe('a file on disk', () => {
  const folder = mkdtempSync(join(tmpdir(), 'studio-config-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  function read(bytes: Buffer): Promise<string> {
    writeFileSync(join(folder, 'studio.yaml'), bytes)
    return readConfigFile(join(folder, 'studio.yaml'))
  }

  test('may be UTF-16, as PowerShell redirects write it', async () => {
    expect(await read(Buffer.from(`\uFEFF${example}`, 'utf16le'))).toBe(example)
  })

  test('in another encoding is refused at the first character that would be misread', async () => {
    await expect(read(Buffer.from('agents:\n  - name: café', 'latin1'))).rejects.toThrow(/Line 2, column 14: .*UTF-8/)
  })

  test('that is missing is named', async () => {
    await expect(readConfigFile(join(folder, 'none.yaml'))).rejects.toThrow('there is no such file')
  })
})

describe('any text is either read into storable data, or refused with worded problems inside the file', () => {
  const options = { seed: 20_300_101, numRuns: 500 }
  const server = { command: 'run', args: ['a'], env: { KEY: '${KEY}' }, tools: ['b'] }
  const sound = parse(example)
  Object.assign(sound.agents[0], {
    mcpServers: { one: server, two: { url: 'http://127.0.0.1' } },
    enabled: true,
    approval: { mode: 'all' },
  })
  Object.assign(sound.agents[0].schedule, { overlap: 'wait', endsAt: '2031-01-01T00:00:00Z', calendars: ['Days off'] })
  const marks = fc.constantFrom(
    ...'\t\n\r\0 -:,#*&!|>?%@`"\'[]{}\\',
    '\n  ',
    ': ',
    '- ',
    '&a ',
    '*a',
    '<<: ',
    '---\n',
    '!!set ',
    '${A}',
    '__proto__',
    '\ud83d',
  )

  // The parser's own warnings quote the file.
  const warn = vi.spyOn(process, 'emitWarning')

  function check(text: string): void {
    const problems = problemsOf(text, { KEY: 'k' })
    expect(warn).not.toHaveBeenCalled()
    if (problems.length === 0) expect(JSON.stringify(agentsOf(text))).not.toMatch(UNSTORABLE)
    for (const problem of problems) {
      expect(problem).toMatch(/^[1-9]\d*:[1-9]\d* (?!config\.).*[.?]”?$/s)
      expect(Number.parseInt(problem, 10)).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length)
    }
  }

  test('with slips of the keyboard', () => {
    const source = stringify(sound)
    const slips = fc.array(fc.tuple(fc.nat(source.length), fc.nat(6), marks), { minLength: 1, maxLength: 4 })
    const texts = slips.map((all) =>
      all.reduce((text, [at, cut, mark]) => text.slice(0, at) + mark + text.slice(at + cut), source),
    )
    fc.assert(fc.property(texts, check), options)
  })

  test('with odd values', () => {
    fc.assert(
      fc.property(
        mutationsOf(sound).map((data) => stringify(data)),
        check,
      ),
      options,
    )
  })

  test('made of marks alone', () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.oneof(marks, fc.constantFrom('agents', 'name', 'a')), size: 'medium' }), check),
      options,
    )
  })
})

test('an instant is read as YAML writes it, and an ambiguous one is refused with the reason', () => {
  const text = withSchedule('cron: 0 9 * * *', 'startsAt: 2030-01-31 09:00:00Z', 'endsAt: 2030-02-01T09:00:00+0000')
  for (const directive of ['', '%YAML 1.1\n---\n']) {
    expect(agentsOf(directive + text)[0]?.schedules[0]?.policies).toEqual({
      startsAt: new Date('2030-01-31T09:00:00Z'),
      endsAt: new Date('2030-02-01T09:00:00Z'),
    })
  }
  expect(problemsOf(text.replace('00Z', '00'))).toEqual([expect.stringMatching(/^5:17 “startsAt” has no zone/)])
})
