import { readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '@/lib/settings/root'

const read = (path: string) => readFileSync(join(PACKAGE_ROOT, path), 'utf8')
const parse = (page: string) => new MarkdownIt().parse(read(page), {})

function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name))
}

const MANUAL = filesIn('docs', /\.md$/)
const PAGES = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'lib/README.md', ...MANUAL]
const SOURCES = [
  'Dockerfile',
  'compose.yaml',
  ...filesIn('docs/deploy', /./),
  ...['app', 'bin', 'components', 'examples', 'lib', 'messages'].flatMap((folder) =>
    filesIn(folder, /\.(tsx?|js|json|yaml)$/),
  ),
]

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string): string[] {
  return parse(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
}

/** The files that a page links to or shows, as paths from the project's root. */
function linksOf(page: string): string[] {
  return parse(page)
    .flatMap((token) => token.children ?? [])
    .map((token) => String(token.attrGet('href') ?? token.attrGet('src') ?? ''))
    .filter((link) => link && !/^\w+:/.test(link))
    .map((link) => (link.startsWith('#') ? page + link : join(dirname(page), link)))
}

function isBroken(link: string): boolean {
  const [path = '', anchor] = link.split('#')
  if (!statSync(join(PACKAGE_ROOT, path), { throwIfNoEntry: false })) return true
  return anchor !== undefined && !anchorsOf(path).includes(anchor)
}

test('every link in the manual leads to a file and a heading that exist', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(isBroken)
      .map((link) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('every page of the manual that the code names exists', () => {
  const named = SOURCES.flatMap((file) => read(file).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? [])
  expect(named).toContain('docs/docker.md')
  expect(named.filter(isBroken)).toEqual([])
})

test('the README lists every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(MANUAL))
})
