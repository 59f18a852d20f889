import type { IncomingHttpHeaders } from 'node:http'

export interface ModelRequest<Body = { model: string; max_tokens: number; messages: unknown[]; tools?: unknown[] }> {
  /** With its query. */
  path: string
  headers: IncomingHttpHeaders
  body: Body
}

/** What the model says. */
export interface Said {
  text?: string
  /** Reasoning, which is sent in the provider's own way. */
  thinking?: string
  /** A tool's name and its arguments. Where arguments travel as text, a string is sent as it is, valid JSON or not. */
  calls?: [string, unknown][]
  cut?: boolean
  /** The provider's own word for why the reply ended, in place of the usual one. */
  finish?: string
  /** Input and output tokens, and how much of the input was read from a cache and written to it. Default: 100 and 10. */
  usage?: [input: number, output: number, cached?: number, written?: number] | null
  /** Answers a streaming request with one JSON body, as some gateways do. */
  whole?: boolean
  /** The stream stops before its last events until this settles. If it gives `drop`, the connection breaks there. */
  pause?: Promise<unknown>
}

export type Refusal = [status: number, message: string]

/** A reply, both as one body and as the events of a stream. */
export interface Answer {
  whole: object
  events: object[]
  /** The events that say how the reply ended. */
  closing: (object | string)[]
}

/** One provider's API. */
export interface Api<Body> {
  /** The path of its base URL. */
  root: string
  /** The path of a model call, after the root. */
  callPath: RegExp
  /** Where the models that can be called are listed, if the usual list also holds others. */
  deploymentsPath?: RegExp
  keyOf(headers: IncomingHttpHeaders): unknown
  /** Why the real provider would refuse the request. */
  check(request: ModelRequest<Body>): Refusal | undefined
  /** `number` counts the requests, to make ids. */
  answer(said: Said, request: ModelRequest<Body>, number: number): Answer
  errorBody(status: number, message: string): unknown
  modelList(models: string[]): object
}

export interface ToolSchema {
  type?: string
  properties?: object
}

export const DEFAULT_USAGE: [number, number] = [100, 10]

/** The opaque value that a provider attaches to its reasoning, and checks when it comes back. */
export const SIGNATURE = 'c3RhbmQtaW4='

export function bearerOf({ authorization }: IncomingHttpHeaders): string | undefined {
  return authorization?.replace(/^Bearer /, '')
}

/** Short pieces, so that words and tags are split between events. */
export function pieces(text = ''): string[] {
  return text.match(/[\s\S]{1,5}/gu) ?? []
}

export function argumentsText(input: unknown): string {
  return typeof input === 'string' ? input : JSON.stringify(input)
}

export function unknownField(body: object, known: string): string | undefined {
  return Object.keys(body).find((field) => !known.split(' ').includes(field))
}

export function hasTopLevelUnion(schema: ToolSchema): boolean {
  return ['anyOf', 'oneOf', 'allOf'].some((keyword) => keyword in schema)
}

/** The rule for a tool's schema in both of OpenAI's APIs. */
export function checkOpenAiSchema(name: string, schema: ToolSchema): Refusal | undefined {
  const invalid = `Invalid schema for function '${name}'`
  if (schema.type !== 'object' || hasTopLevelUnion(schema)) {
    return [400, `${invalid}: schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf' at the top level.`]
  }
  return schema.properties ? undefined : [400, `${invalid}: In context=(), object schema missing properties.`]
}
