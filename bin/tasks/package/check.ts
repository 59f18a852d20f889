// Installs Studio with the Dockerfile's commands, from its tarball and from a git address, and uses it there.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { omit } from 'es-toolkit'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import { type Image, missingFromDockerignore, readImage } from './dockerfile'
import { unapprovedLicences } from './licences'
import { runMainJob } from './main-job'

const KIT_USER = `
import { type AgentDefinition, startController } from 'studio/kit'

export const agent: AgentDefinition = { slug: 'greeter', scheduledStart: true }
// @ts-expect-error: this would pass if the types had been lost.
startController({ agents: [{ slug: 1 }] })
`

const { 'tarball-only': tarballOnly } = parseArgs({ options: { 'tarball-only': { type: 'boolean' } } }).values
const scratch = mkdtempSync(join(tmpdir(), 'studio-package-'))

function run(cwd: string, command: string, ...args: string[]): string {
  // npm hands this project's .npmrc down, and a user's project has none.
  const env = omit(process.env, ['npm_config_ignore_scripts']) as NodeJS.ProcessEnv
  return execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim()
}

/** The Dockerfile's build, in this checkout. The tarball goes where its install looks for it. */
function pack({ build, buildFolder }: Image): void {
  mkdirSync(buildFolder, { recursive: true })
  run(PACKAGE_ROOT, 'env', `npm_config_pack_destination=${buildFolder}`, 'npm_config_loglevel=error', 'sh', '-c', build)
}

/** A repository of the files as they are now, committed or not. */
function repository(): string {
  const folder = join(scratch, 'studio.git')
  run(scratch, 'git', 'init', '--quiet', '--bare', folder)
  const options = [`--git-dir=${folder}`, '--work-tree=.', '-c', 'user.name=Check', '-c', 'user.email=ci@example.com']
  run(PACKAGE_ROOT, 'git', ...options, 'add', '--all')
  run(PACKAGE_ROOT, 'git', ...options, 'commit', '--quiet', '--no-gpg-sign', '--message=Check')
  return `git+${pathToFileURL(folder)}`
}

async function check(name: string, image: Image): Promise<void> {
  console.log(`Installing from the ${name}…`)
  const { project, install } = image
  run(scratch, 'env', 'npm_config_prefer_offline=true', 'sh', '-c', install)
  assert.deepEqual(unapprovedLicences(project), [], 'These licences must be read before Studio ships with them.')

  writeFileSync(join(project, 'agent.mts'), KIT_USER)
  run(project, join(PACKAGE_ROOT, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'agent.mts')
  await runMainJob(image)
  console.log(`From the ${name}: the licences, the kit's types, a page, a run and the health check are fine.`)
}

try {
  assert.deepEqual(missingFromDockerignore(), [], 'These must be added to .dockerignore.')
  const image = readImage(join(scratch, 'tarball'))
  pack(image)
  await check('tarball', image)
  if (!tarballOnly) {
    const other = readImage(join(scratch, 'repository'))
    await check('repository', { ...other, install: other.install.replace(/\S+$/, repository()) })
  }
} finally {
  rmSync(scratch, { recursive: true })
}
