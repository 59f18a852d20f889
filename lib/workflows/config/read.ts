import { once } from 'es-toolkit'
import type { Currency } from '@/lib/base/currency'
import type { Locale } from '@/lib/base/locale'
import { type DeclaredCalendar, declareCalendars } from './calendar-entries'
import { type DeclaredCap, declareCaps } from './cap-entries'
import { type DeclaredConnection, declareConnections } from './connections'
import { type DeclaredAgent, declareAgent } from './declared'
import { declareEndpoint } from './endpoints'
import { BadConfig, type Fault, type Problem } from './problems'
import { type Circumstances, checkRules } from './rules'
import { checkShape } from './shape'
import { resolveUpstreams } from './upstreams'
import { readYaml } from './yaml-source'

export interface Config {
  workspace?: string
  currency?: Currency | null
  caps: DeclaredCap[]
  connections: DeclaredConnection[]
  calendars: DeclaredCalendar[]
  agents: DeclaredAgent[]
  /** Places in the file a fault that only the stored data reveals. */
  locate(fault: Fault): Problem
}

/** Reads the text of a studio.yaml with no database, or throws `BadConfig` with every problem. */
export function readConfig(text: string, circumstances: Circumstances, locale: Locale = 'en'): Config {
  const { problems, content } = readYaml(text)
  if (!content) throw new BadConfig(problems, locale)

  const { data, locate } = content
  const { file, faults } = checkShape(data)
  const misread = new Set(problems.map(({ line }) => line))
  const others = [...faults, ...checkRules(data, circumstances)].map(locate).filter(({ line }) => !misread.has(line))
  if (!file || problems.length + others.length > 0) throw new BadConfig([...problems, ...others], locale)

  const { connections, faults: refusals } = declareConnections(file, circumstances)
  const { calendars, faults: badDays } = declareCalendars(file.calendars, circumstances.now)
  refusals.push(...badDays)
  const agents = file.agents.map((entry, index) => ({
    ...declareAgent(entry, ['agents', index], circumstances.now),
    endpoint: declareEndpoint(entry, ['agents', index], circumstances.env, refusals),
  }))
  if (refusals.length > 0) throw new BadConfig(refusals.map(locate), locale)
  const unresolved = resolveUpstreams(agents)
  if (unresolved.length > 0) throw new BadConfig(unresolved.map(locate), locale)
  return {
    workspace: file.workspace,
    currency: file.currency,
    caps: declareCaps(file),
    connections,
    calendars,
    agents,
    locate: locateLater(text),
  }
}

/** Parses the text again if there is a fault to place, since a large file's tree takes too much memory to keep. */
function locateLater(text: string): Config['locate'] {
  const reread = once(() => readYaml(text).content as Pick<Config, 'locate'>)
  return (fault) => reread().locate(fault)
}
