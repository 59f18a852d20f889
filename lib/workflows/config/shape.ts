import { isPlainObject, minBy, sumBy } from 'es-toolkit'
import { z } from 'zod'
import type { Phrase } from '@/lib/base/phrase'
import { type ConfigFile, fileSchema } from './file-schema'
import { didYouMean, type Fault, fault, keyFault, type Path, quoted } from './problems'

type Issue = z.core.$ZodIssue

/** What other schedulers and frameworks call these keys. */
const SYNONYMS = new Map(
  Object.entries({
    tz: 'timezone',
    expression: 'cron',
    interval: 'every',
    instructions: 'systemPrompt',
    slug: 'name',
    id: 'name',
    inputs: 'input',
    params: 'input',
    tools: 'mcpServers',
  }),
)

/** Checks the data against the file's schema, and words each issue. */
export function checkShape(data: unknown): { file?: ConfigFile; faults: Fault[] } {
  const result = fileSchema.safeParse(data, { reportInput: true, error: listKnownKeys })
  return result.success ? { file: result.data, faults: [] } : { faults: explainAll(result.error.issues, []) }
}

/** Only here is the object's schema at hand, so its keys travel in the issue's message. */
function listKnownKeys({ code, inst }: z.core.$ZodRawIssue): string {
  return code === 'unrecognized_keys' && inst instanceof z.ZodObject ? Object.keys(inst.shape).join(' ') : code
}

function explainAll(issues: Issue[], parent: Path): Fault[] {
  const faults = issues.flatMap((issue) => explain(issue, [...parent, ...issue.path]))
  // A misspelt key also makes the right one missing, which is not a second mistake.
  const meant = new Set(
    faults
      .filter(({ key }) => key === 'config.shape.misspelt')
      .map(({ path, values }) => [...path.slice(0, -1), values?.fix].join()),
  )
  return faults.filter(({ key, path }) => key !== 'config.shape.required' || !meant.has(path.join()))
}

function explain(issue: Issue, path: Path): Fault[] {
  const name = quoted(String(path.findLast((step) => typeof step === 'string') ?? ''))
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => unknownKey([...path, key], issue.message.split(' '), issue.input?.[key]))
  }
  if (issue.code === 'invalid_key') return [keyFault(path, 'config.shape.name')]
  if (issue.code === 'invalid_union') return explainUnion(issue, path, name)
  if (path.length === 0) return [fault(path, issue.input === null ? 'config.shape.empty' : 'config.shape.root')]
  if (issue.input === undefined) return [fault(path, 'config.shape.required', { name })]
  if (issue.input === null) return [fault(path, 'config.shape.blank', { name })]

  switch (issue.code) {
    case 'invalid_type':
      return [fault(path, 'config.shape.type', { name, type: issue.expected, given: kindOf(issue.input) })]
    case 'invalid_value':
      return [fault(path, 'config.shape.choice', { name, choices: issue.values.join(', ') })]
    case 'invalid_format':
      return [fault(path, 'config.shape.slug', { name })]
    case 'too_small':
    case 'too_big': {
      if (issue.code === 'too_big') {
        return [fault(path, 'config.shape.tooBig', { name, kind: issue.origin, limit: Number(issue.maximum) })]
      }
      const key = issue.origin === 'string' ? 'config.shape.blank' : 'config.shape.tooSmall'
      return [fault(path, key, { name, limit: Number(issue.minimum) })]
    }
    default: {
      const phrase = issue.code === 'custom' ? (issue.params as Phrase | undefined) : undefined
      return [fault(path, phrase?.key ?? 'api.field.other', { field: name, cause: issue.message, ...phrase?.values })]
    }
  }
}

function unknownKey(path: Path, known: string[], value: unknown): Fault {
  const name = String(path.at(-1))
  const synonym = SYNONYMS.get(name.toLowerCase())
  const fix = synonym && known.includes(synonym) ? synonym : didYouMean(name, known)
  if (fix) return keyFault(path, 'config.shape.misspelt', { name: quoted(name), fix })
  // Between braces, what follows a comma in an unquoted value is read as a key. It is not repeated: it may be a secret.
  if (value === null && /\W/.test(name)) return keyFault(path, 'config.shape.stray')
  return keyFault(path, 'config.shape.unknown', { name: quoted(name), known: known.join(', ') })
}

/** The unions are a flag, a scalar, an amount, a tool server's secret that may be `stored`, and the kinds of MCP server. */
function explainUnion({ errors, input }: z.core.$ZodIssueInvalidUnion, path: Path, name: string): Fault[] {
  if (
    path[0] === 'toolServers' ||
    (path.length === 4 && path[3] === 'headers' && path[2] !== 'mcpServers') ||
    path[0] === 'calendars' ||
    isAmount(path)
  )
    return explainAll(errors[0] ?? [], path)
  if (path.at(-2) !== 'mcpServers') {
    const type = path.at(-1) === 'enabled' ? 'boolean' : 'string'
    return [fault(path, 'config.shape.type', { name, type, given: kindOf(input) })]
  }
  if (!isPlainObject(input) || ('url' in input && 'command' in input)) return [fault(path, 'config.shape.server')]
  const weight = (issues: Issue[]): number => sumBy(issues, (issue) => ('keys' in issue ? issue.keys.length : 1))
  const ofObjects = errors.filter(([first]) => first?.path.length || first?.code !== 'invalid_value')
  return explainAll(minBy(ofObjects, weight) ?? [], path)
}

function isAmount(path: Path): boolean {
  return path[2] === 'prices' || (path.length <= 3 && /^(maxCost|tokenPrice)/.test(String(path.at(-1))))
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? 'array' : typeof value
}
