import type { Tool as Listing } from '@modelcontextprotocol/server'
import { pick } from 'es-toolkit'
import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { parseInput } from '@/lib/base/input'
import type { JsonObject } from '@/lib/base/schemas'
import { findSecrets } from '@/lib/forms/secret-names'
import { toJsonSchema } from '../openapi'
import type { Operation } from '../operation'
import { perform } from '../perform'
import { type InputOf, type OperationName, type OutputOf, operations } from '../registry'
import { toRoute } from '../routes'
import type { ApiStudio } from '../studio'
import { bytesOf, MAX_ANSWER_BYTES, withNotice } from './present'

const PAGE = {
  limit: z.int().min(1).max(100).default(20).describe('A page has fewer items when they are large'),
  cursor: z.string().optional().describe('The nextCursor of the page before'),
}

const IDEMPOTENCY_KEY = {
  idempotencyKey: z
    .string()
    .optional()
    .describe(
      'Always give one: a new text for each new request, such as its purpose with the present date and time. ' +
        'If the answer is lost, repeat the call with the same key, and nothing is done twice',
    ),
}

interface Declaration<Name extends OperationName, Options extends z.ZodRawShape> {
  name: string
  operation: Name
  /** For a tool that shows less than its operation's summary promises. */
  title?: string
  /** Follows the title in the description. */
  advice: string
  /** The only fields of the operation that are offered, so that a new one is never offered by accident. */
  fields: readonly (keyof InputOf<Name>)[]
  /** Further arguments, which only `show` reads. */
  options?: Options
  /** A change that cancels something, or sets an agent to work on the outside world. */
  hints?: { destructiveHint?: true; openWorldHint?: true }
  show(output: OutputOf<Name>, options: z.output<z.ZodObject<Options>>): JsonObject
}

/** An operation as an assistant is offered it. */
export interface Tool {
  listing: Listing
  operation: OperationName
  input: z.ZodObject
  optionNames: string[]
  show(output: unknown, options: JsonObject): JsonObject
}

/** The schema, the title, paging, the idempotency key and whether it only reads all come from the operation. */
export function tool<Name extends OperationName, Options extends z.ZodRawShape>(
  declaration: Declaration<Name, Options>,
): Tool {
  const { name, operation, advice, fields, options = {}, hints, show } = declaration
  const { http, summary, idempotent, input: whole }: Operation = operations[operation]
  const { title = summary } = declaration
  const { shape } = whole as z.ZodObject
  const input = z.strictObject({
    ...pick(shape, fields as readonly string[]),
    ...('cursor' in shape && PAGE),
    ...(idempotent && IDEMPOTENCY_KEY),
    ...options,
  })
  const listing: Listing = {
    name,
    title,
    description: `${title}. ${advice}`,
    inputSchema: toJsonSchema(input, 'input') as Listing['inputSchema'],
    annotations: {
      readOnlyHint: toRoute(http).method === 'GET',
      // A creation is safe to repeat only with its key, which a caller may leave out.
      idempotentHint: !idempotent,
      destructiveHint: false,
      openWorldHint: false,
      ...hints,
    },
  }
  return { listing, operation, input, optionNames: Object.keys(options), show: show as Tool['show'] }
}

export async function callTool(studio: ApiStudio, actor: Actor, tool: Tool, given: JsonObject): Promise<JsonObject> {
  // Models often fill in the arguments that they do not mean to use.
  const meant = Object.entries(given).filter(([, value]) => value !== null && value !== '')
  const parsed = parseInput(tool.input, Object.fromEntries(meant))
  const input = Object.fromEntries(meant.filter(([name]) => !tool.optionNames.includes(name)))
  // A misled model could otherwise hand a mission's secret to an agent, with instructions of its own.
  if (findSecrets(input.input).length > 0) throw new StudioError('forbidden', 'api.mcp.noSecrets', { field: 'input' })
  const operation: Operation = operations[tool.operation]

  // A page that is too large is read again with fewer items, since cutting it would make its cursor skip some.
  for (let limit = parsed.limit as number | undefined; ; limit = Math.floor(limit / 2)) {
    const output = await perform(studio, actor, operation, { ...input, ...(limit && { limit }) })
    const answer = withNotice(tool.show(output, parsed), studio.clock.now())
    if (!limit || limit === 1 || bytesOf(answer) <= MAX_ANSWER_BYTES) return answer
  }
}
