import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, expect, test } from 'vitest'
import { runStudio } from '@/test/process'

const folder = mkdtempSync(join(tmpdir(), 'studio-cli-'))
afterAll(() => rmSync(folder, { recursive: true }))

const place = { dataDir: join(folder, 'data'), cwd: folder }
const studio = (...args: string[]) => runStudio(place, args)
const write = (name: string, text: string) => writeFileSync(join(folder, name), text)

write('good.yaml', readFileSync('examples/studio.yaml', 'utf8'))
write('bad.yaml', 'agents:\n  - name: a\n    limit: {}\n    schedule:\n      cron: */5 * * * *\n')

test('validate gives each schedule its sentence, runs a day and next runs', async () => {
  write('quarters.yaml', "agents: [{ name: a, schedule: { cron: '*/15 * * * *' } }]")
  const { code, stdout } = await studio('validate', 'quarters.yaml')
  expect(code).toBe(0)
  expect(stdout).toMatch(
    /^a\/a\n {2}Every 15 minutes.*\n {2}96 runs a day\n( {4}\w{3} \d{4}-.*Z\n){3}\nquarters.yaml is valid/,
  )
})

test('validate lists every error with its place, and exits with 1', async () => {
  const { code, stdout, stderr } = await studio('validate', 'bad.yaml', '--json')
  expect(code).toBe(1)
  expect(stderr).toMatch(
    /^bad.yaml:3:5: error: .*“limits”.*\nbad.yaml:5:13: error: An unquoted \*.*\nbad.yaml has 2 errors/,
  )
  expect(JSON.parse(stdout)).toMatchObject({
    valid: false,
    problems: [{ line: 3, path: 'agents.0.limit' }, { line: 5 }],
  })
})

test('validate refuses an unknown placeholder, and names the nearest', async () => {
  write('dated.yaml', "agents: [{ name: a, schedule: { cron: '@daily', input: { day: '{{studio.dat}}' } } }]")
  expect(await studio('validate', 'dated.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^dated.yaml:1:63: error: .*nearest is {{studio.date}}/),
  })
})

test('start refuses a bad file before it makes a data folder', async () => {
  expect(await studio('start', '--port', '0', '--config', 'bad.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('bad.yaml:3:5'),
  })
  expect(existsSync(place.dataDir)).toBe(false)
})

test('next lists the runs of an expression, or of a whole file in order', async () => {
  const options = ['--after', '2030-01-01T00:00:00Z', '--count', '2', '--json']
  const ofExpression = await studio('next', '0 9 * * mon', '--timezone', 'europe/paris', ...options)
  expect(JSON.parse(ofExpression.stdout).next).toEqual(['2030-01-07T08:00:00.000Z', '2030-01-14T08:00:00.000Z'])
  const ofInterval = await studio(
    'next',
    'every 2 weeks',
    '--starts-at',
    '2029-12-22T09:00:00Z',
    '--on-day-off',
    'after',
    ...options,
  )
  expect(JSON.parse(ofInterval.stdout).next).toEqual(['2030-01-07T09:00:00.000Z', '2030-01-21T09:00:00.000Z'])
  const ofFile = await studio('next', 'good.yaml', ...options)
  expect(JSON.parse(ofFile.stdout).runs).toMatchObject([
    { schedule: 'weekly', at: '2030-01-04T12:30:00.000Z' },
    { agent: 'writing-tips' },
  ])
})

test.each([
  [['validate', 'none.yaml'], 'there is no such file'],
  [['next', '0 25 * * *'], '25'],
  [['next', '0', '9', '*', '*', '*'], 'in quotes'],
  [['runs', '--limit', '0'], 'whole number'],
  [['schedules'], 'STUDIO_API_KEY'],
  [['export', '--key', 'k', '--url', 'localhost'], 'http or https'],
  [['valdate'], 'Did you mean validate'],
])('%j exits with 1 and names the cause, with no stack', async (args, cause) => {
  const { code, stdout, stderr } = await studio(...args)
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' })
  expect(stderr).toContain(cause)
  expect(stderr).not.toContain('    at ')
})

test.each([[['--help']], [['validate', 'good.yaml']], [['next', '@daily']]])(
  '%j does not load the server',
  async (args) => {
    write(
      'hooks.mjs',
      `export function resolve(name, context, next) {
    if (/^(next|pg|pino|hono|undici|better-auth|@prisma|@electric-sql)\\b/.test(name)) throw new Error(name)
    return next(name, context)
  }`,
    )
    write('register.mjs', "import { register } from 'node:module'\nregister('./hooks.mjs', import.meta.url)")
    const env = { NODE_OPTIONS: `--import ${pathToFileURL(join(folder, 'register.mjs'))}` }
    expect(await runStudio({ ...place, env }, args)).toMatchObject({ code: 0, stderr: '' })
  },
)
