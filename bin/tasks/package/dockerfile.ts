import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE_ROOT } from '@/lib/settings/root'

type Command = [program: string, ...args: string[]]

/** What the Dockerfile does, with each of its absolute paths moved into a folder of this machine. */
export interface Image {
  /** Where the build leaves the tarball. */
  buildFolder: string
  /** Shell commands. */
  build: string
  install: string
  /** Where `install` puts Studio. */
  project: string
  dataDir: string
  bin: string
  healthCheck: Command
}

export function readImage(root: string): Image {
  const lines = linesOf('Dockerfile').map((line) => line.replace(/(?<=[\s="])\/(?=\w)/g, () => `${root}/`))
  const all = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])
  function first(pattern: RegExp): string {
    const [found] = all(pattern)
    assert.ok(found, `No line of the Dockerfile matches ${pattern}.`)
    return found
  }

  const [build, install, unchecked] = all(/^RUN (?:--\S+\s+)*(npm .*)/)
  assert.ok(build && install && !unchecked, 'The Dockerfile must have two npm commands: the build and the install.')
  const dataDir = first(/^ENV STUDIO_DATA=(.*)/)
  assert.equal(first(/^VOLUME (.*)/), dataDir, 'The data must be in the volume.')
  assert.deepEqual(JSON.parse(first(/^CMD (.*)/)), ['start'], 'The check runs "start", and so must the image.')
  return {
    buildFolder: first(/^WORKDIR (.*)/),
    build,
    install,
    project: first(/npm install --prefix (\S+)/),
    dataDir,
    bin: JSON.parse(first(/^ENTRYPOINT (.*)/))[0],
    healthCheck: JSON.parse(first(/^HEALTHCHECK .* CMD (.*)/)),
  }
}

/** What git ignores and an image's build would be given all the same, such as data or secrets. */
export function missingFromDockerignore(): string[] {
  const ignored = linesOf('.dockerignore')
  return linesOf('.gitignore')
    .map((pattern) => pattern.replace(/\/$/, ''))
    .map((pattern) => (pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`))
    .filter((pattern) => !ignored.includes(pattern))
}

function linesOf(file: string): string[] {
  const lines = readFileSync(join(PACKAGE_ROOT, file), 'utf8').replaceAll('\\\n', '').split('\n')
  return lines.filter((line) => line && !line.startsWith('#'))
}
