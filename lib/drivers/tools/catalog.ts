import { SdkHttpError, type Tool } from '@modelcontextprotocol/client'
import { uniqBy } from 'es-toolkit'
import truncate from 'es-toolkit/compat/truncate'
import { oneLine } from '@/lib/base/one-line'
import type { Phrase } from '@/lib/base/phrase'
import { type Redactor, redactorOf } from '@/lib/base/redact'
import { SECOND } from '@/lib/base/time'
import { Prisma } from '@/lib/db/client'
import { ADDRESS_REFUSED } from '@/lib/net/address-guard'
import { storable, storableJson } from '@/lib/protocol/text'
import { openEndpoint, type ToolServerRow } from '@/lib/subjects/tool-servers/find'
import { type ListedTool, MAX_LISTED_TOOLS, MAX_TOOL_NAME_LENGTH } from '@/lib/subjects/tool-servers/schemas'
import { connectTo } from './connect'
import { annotationsOf, causeOf } from './mcp'
import { ToolServerProblem } from './problem'
import type { ToolStudio } from './refresh'

/** A person is waiting. */
export const LISTING_TIMEOUT_MS = 15 * SECOND
const MAX_TITLE_LENGTH = 80
const MAX_DESCRIPTION_LENGTH = 200

/** Asks the server for its tools, and stores them or the reason why not. A failure keeps the tools read before. */
export async function readTools(studio: ToolStudio, server: ToolServerRow): Promise<void> {
  const redact = redactorOf([])
  const session = connectTo(studio, server, AbortSignal.timeout(LISTING_TIMEOUT_MS), redact)

  async function list(): Promise<Prisma.ToolServerUpdateInput> {
    const offered = uniqBy((await session.open()).tools, ({ name }) => name)
    if (offered.length > MAX_LISTED_TOOLS) {
      const values = { count: offered.length, most: MAX_LISTED_TOOLS }
      throw new ToolServerProblem({ key: 'toolServers.problem.tooManyTools', values })
    }
    return {
      tools: offered.filter(({ name }) => name.length <= MAX_TOOL_NAME_LENGTH).map((tool) => describe(tool, redact)),
      listedAt: studio.clock.now(),
      problem: Prisma.DbNull,
      ...(server.authorization === 'needed' && { authorization: 'none' }),
    }
  }

  function explain(error: unknown): Prisma.ToolServerUpdateInput {
    const status = error instanceof SdkHttpError ? error.status : undefined
    const hasKey = Object.keys(openEndpoint(studio.secrets, server).headers).length > 0
    const isSignedOut = server.authorization === 'none' || server.authorization === 'needed'
    if (status === 401 && isSignedOut && !hasKey) return { authorization: 'needed', problem: Prisma.DbNull }
    return { problem: { ...problemOf(error, status, redact) } }
  }

  const data = await list().catch(explain).finally(session.close)
  // The answer is dropped if an admin has changed how the server is reached, or has signed in, meanwhile.
  const { id, sealedUrl, sealedHeaders, authorization } = server
  await studio.db.toolServer.updateMany({ where: { id, sealedUrl, sealedHeaders, authorization }, data })
}

function problemOf(error: unknown, status: number | undefined, redact: Redactor): Phrase {
  if (error instanceof ToolServerProblem) return error.phrase
  const cause = shorten(causeOf(error), MAX_DESCRIPTION_LENGTH, redact)
  if (cause === ADDRESS_REFUSED) return { key: 'toolServers.errors.addressRefused' }
  if (status === 401 || status === 403) return { key: 'toolServers.problem.refused', values: { cause } }
  return { key: 'toolServers.problem.unreachable', values: { cause } }
}

function describe(tool: Tool, redact: Redactor): ListedTool {
  const title = tool.title ?? tool.annotations?.title
  return storableJson({
    name: tool.name,
    title: title ? shorten(title, MAX_TITLE_LENGTH, redact) : null,
    description: shorten(tool.description ?? '', MAX_DESCRIPTION_LENGTH, redact),
    annotations: annotationsOf(tool),
  })
}

function shorten(text: string, length: number, redact: Redactor): string {
  return storable(truncate(oneLine(redact(text)), { length, omission: '…' }))
}
