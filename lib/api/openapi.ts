import { STATUS_CODES } from 'node:http'
import { omit, pick } from 'es-toolkit'
import { z } from 'zod'
import { type ErrorCode, STATUS_BY_CODE } from '@/lib/base/errors'
import { CALLBACK_PATH, callbackAnswerSchema, callbackSchema } from '@/lib/protocol/callback'
import { version } from '@/package.json'
import { downloads } from './downloads'
import type { Download, Method, Operation } from './operation'
import { operations } from './registry'
import { hasBody, pathParameters, toRoute } from './routes'

export type JsonSchema = z.core.JSONSchema.JSONSchema

type Content = Record<string, { schema: JsonSchema }>

interface Parameter {
  name: string
  in: 'path' | 'query' | 'header'
  required: boolean
  schema: JsonSchema
}

export interface DescribedOperation {
  operationId: string
  summary: string
  tags: [string]
  security?: []
  parameters: Parameter[]
  requestBody?: { required: boolean; content: Content }
  responses: Record<string, { description: string; content: Content }>
}

export interface ApiDocument {
  openapi: '3.1.0'
  info: { title: string; version: string; description: string }
  servers: { url: string }[]
  security: { apiKey: [] }[]
  paths: Record<string, Partial<Record<Lowercase<Method>, DescribedOperation>>>
  components: { securitySchemes: Record<string, unknown>; schemas: { Error: JsonSchema } }
}

const errorSchema = z.object({
  error: z.looseObject({
    code: z.enum(Object.keys(STATUS_BY_CODE) as ErrorCode[]),
    message: z.string().describe('For people, in English or French'),
    field: z.string().optional().describe('The dotted path of the input at fault'),
    conflicts: z
      .array(
        z.object({
          field: z.string(),
          path: z.array(z.string()),
          requested: z.unknown().optional(),
          current: z.unknown().optional(),
        }),
      )
      .optional()
      .describe('What someone else has changed since `base` was read'),
  }),
})

const REFUSAL = { description: 'A refusal', content: json({ $ref: '#/components/schemas/Error' }) }
const HEALTH = json(toJsonSchema(z.looseObject({ ok: z.boolean() }), 'output'))

/** The OpenAPI document, made from the same schemas that check requests. */
export function describeApi(origin: string): ApiDocument {
  const paths: ApiDocument['paths'] = {
    '/api/health': { get: describeProbe('getHealth', 'Say whether the engine is armed and ready', [200, 503]) },
    '/api/health/live': { get: describeProbe('getLiveness', 'Say that the process answers', [200]) },
    [`${CALLBACK_PATH}/{run}/{token}`]: { post: describeCallback() },
  }
  const endpoints: Record<string, Operation | Download> = { ...operations, ...downloads }
  for (const [name, endpoint] of Object.entries(endpoints)) {
    const { method, path } = toRoute(endpoint.http)
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeEndpoint(name, endpoint) }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Studio API',
      version,
      description:
        'Everything that the dashboard does. Send an API key as "Authorization: Bearer KEY"; it acts as its member, ' +
        'in its workspace. Lists answer {items, nextCursor} and take limit and cursor.',
    },
    servers: [{ url: origin }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      schemas: { Error: toJsonSchema(errorSchema, 'output') },
    },
  }
}

function describeEndpoint(operationId: string, endpoint: Operation | Download): DescribedOperation {
  const { method, path } = toRoute(endpoint.http)
  const input = toJsonSchema(endpoint.input, 'input')
  const { properties = {}, required = [] } = input
  const inPath = pathParameters(path)
  const others = omit(properties, inPath)
  const inBody = required.filter((name) => !inPath.includes(name))
  const parameters = Object.entries(hasBody(method) ? pick(properties, inPath) : properties).map(
    ([name, schema]): Parameter => ({
      name,
      in: inPath.includes(name) ? 'path' : 'query',
      required: inPath.includes(name) || required.includes(name),
      schema: schema as JsonSchema,
    }),
  )
  if ('idempotent' in endpoint) {
    const description =
      'A call repeated with the same key creates nothing new, and answers with what the first one made'
    parameters.push({ name: 'Idempotency-Key', in: 'header', required: false, schema: { type: 'string', description } })
  }
  const body = { required: inBody.length > 0, content: json({ ...input, properties: others, required: inBody }) }
  return {
    operationId,
    summary: endpoint.summary,
    tags: [path.split(/[/.]/)[2] as string],
    parameters,
    ...(hasBody(method) && Object.keys(others).length > 0 && { requestBody: body }),
    responses: { ...describeAnswers(endpoint), default: REFUSAL },
  }
}

function describeAnswers(endpoint: Operation | Download): DescribedOperation['responses'] {
  if ('open' in endpoint) {
    return { 200: { description: 'The file', content: { [endpoint.contentType]: { schema: { type: 'string' } } } } }
  }
  const { status = 200 } = endpoint
  const content = json(toJsonSchema(endpoint.output, 'output'))
  return answers(typeof status === 'number' ? [status] : status.possible, content)
}

function describeProbe(operationId: string, summary: string, statuses: number[]): DescribedOperation {
  return { operationId, summary, tags: ['health'], security: [], parameters: [], responses: answers(statuses, HEALTH) }
}

function describeCallback(): DescribedOperation {
  const schema: JsonSchema = { type: 'string', description: "As given in the start's Studio-Callback-Url header" }
  return {
    operationId: 'receiveCallback',
    summary: "Report the result or the usage of an HTTP agent's job. The address takes the place of a key",
    tags: ['callbacks'],
    security: [],
    parameters: ['run', 'token'].map((name) => ({ name, in: 'path', required: true, schema })),
    requestBody: { required: true, content: json(toJsonSchema(callbackSchema, 'input')) },
    responses: { ...answers([200], json(toJsonSchema(callbackAnswerSchema, 'output'))), default: REFUSAL },
  }
}

function answers(statuses: number[], content: Content): DescribedOperation['responses'] {
  return Object.fromEntries(statuses.map((status) => [status, { description: STATUS_CODES[status] ?? '', content }]))
}

function json(schema: JsonSchema): Content {
  return { 'application/json': { schema } }
}

export function toJsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  return omit(z.toJSONSchema(schema, { io, cycles: 'throw' }), ['$schema'])
}
