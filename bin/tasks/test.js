import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { getPriority, setPriority, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { findChromium } from './chromium.js'
import { LINTERS } from './linters.js'
import './ready.js'
import { capture, succeeds } from './run.js'

/** What `--second-node PATH` runs again on that Node.js. Each entry has a name and Vitest's arguments. */
const ON_SECOND_NODE = [
  ['The engine', ['--project=postgres', ...['slots', 'jobs', 'nodes', 'outage'].map((name) => `lib/engine/${name}.`)]],
  ['The built server', ['--project=embedded', 'lib/cli/commands.db.test.ts']],
]

const options = { 'second-node': { type: 'string' }, 'both-databases': { type: 'boolean' } }
const { 'second-node': secondNode, 'both-databases': bothDatabases } = parseArgs({ options }).values
if (!bothDatabases) process.env.FEW_ON_EMBEDDED = '1'
// On Linux, Studio's main thread has a niceness of 10. Beside tests that had 0, it would get too little time.
setPriority(Math.max(getPriority(), 9))
const reports = mkdtempSync(join(tmpdir(), 'studio-reports-'))
const total = { passed: 0, failed: 0 }
const failedSteps = []

/** Every step runs, whatever came of the one before. A step that fails with no failing test counts as one failure. */
async function step(name, run) {
  console.log(`\n== ${name}`)
  const { succeeded, passed = 0, failed = 0, output } = await run()
  if (output) console.log(output)
  total.passed += passed
  total.failed += succeeded ? failed : Math.max(failed, 1)
  if (!succeeded) failedSteps.push(name)
}

function newReportFile() {
  return join(mkdtempSync(join(reports, 'step-')), 'report.json')
}

function readReport(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
}

async function runVitest(node, args) {
  const file = newReportFile()
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`]
  const succeeded = await succeeds(node, ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...args])
  const { numPassedTests, numFailedTests } = readReport(file)
  return { succeeded, passed: numPassedTests, failed: numFailedTests }
}

async function runPlaywright() {
  if (!findChromium() && !(await succeeds('playwright', ['install', '--only-shell', 'chromium']))) {
    const output = 'Chromium could not be downloaded. Install it, and put it on PATH or name it in CHROMIUM_PATH.'
    return { succeeded: false, output }
  }
  const file = newReportFile()
  const outcome = await capture('playwright', ['test', '--reporter=list,json'], { PLAYWRIGHT_JSON_OUTPUT_FILE: file })
  const { stats } = readReport(file)
  return { ...outcome, ...(stats && { passed: stats.expected + stats.flaky, failed: stats.unexpected }) }
}

for (const [name, command, args] of [...LINTERS, ['TypeScript', 'tsc', []]]) {
  await step(name, async () => ({ succeeded: await succeeds(command, args) }))
}
// Browser tests spend much of their time waiting, so they run beside Vitest, and their output is shown after it.
const browserTests = runPlaywright()
await step('Vitest', () => runVitest(process.execPath, []))
await step('Playwright', () => browserTests)
for (const [name, args] of secondNode ? ON_SECOND_NODE : []) {
  await step(`${name} on the second Node.js`, () => runVitest(secondNode, args))
}
rmSync(reports, { recursive: true })

if (failedSteps.length > 0) console.log(`\nFailed: ${failedSteps.join(', ')}`)
console.log(`\n${total.passed} passed, ${total.failed} failed`)
process.exitCode = total.failed > 0 ? 1 : 0
