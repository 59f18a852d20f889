import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Commit, Created } from '@/lib/context/creation'
import { createOnce } from './idempotency'
import type { ApiStudio } from './studio'

const idempotencyKeySchema = z.string().trim().min(1).max(255).optional().describe('As the Idempotency-Key header')

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

/**
 * One thing that a member can ask of Studio. The REST API, its OpenAPI document, the pages and their changes are
 * all served from this declaration. `run` authorises; the input is the path, query and body merged.
 */
export interface Operation<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  http: `${Method} /api/${string}`
  summary: string
  input: Input
  output: Output
  /** 200 when left out. */
  status?: number | { of(output: z.output<Output>): number; possible: number[] }
  /** Set by `creation`. */
  idempotent?: true
  /** For a body that may outgrow `MAX_BODY_BYTES`. */
  maxBodyBytes?: number
  run(studio: ApiStudio, actor: Actor, input: z.output<Input>): Promise<z.output<Output>>
}

/** An operation that makes something new, so that doing it twice would make two. */
interface Creation<Input extends z.ZodType, Output extends z.ZodType>
  extends Omit<Operation<Input, Output>, 'run' | 'idempotent'> {
  /** Makes it, through `commit`. */
  create(studio: ApiStudio, actor: Actor, input: z.output<Input>, commit: Commit): Promise<z.output<Output>>
  /** Returns what the first request made, as it is now, when the request is repeated. It authorises as a read does. */
  replay(studio: ApiStudio, actor: Actor, created: Created): Promise<z.output<Output>>
}

/** A read whose answer is a streamed file. */
export interface Download<Input extends z.ZodType = z.ZodType> {
  http: `GET /api/${string}`
  summary: string
  input: Input
  contentType: string
  fileName: string
  /** Authorises before it resolves, so that a refusal is still a plain error answer. */
  open(studio: ApiStudio, actor: Actor, input: z.output<Input>): Promise<AsyncIterable<string | Uint8Array>>
}

export function operation<Input extends z.ZodType, Output extends z.ZodType>(
  declaration: Operation<Input, Output>,
): Operation<Input, Output> {
  return declaration
}

/** Gives the operation its `idempotencyKey`, with which a repeated request creates nothing. */
export function creation<Shape extends z.ZodRawShape, Output extends z.ZodType>({
  create,
  replay,
  ...declaration
}: Creation<z.ZodObject<Shape, z.core.$strict>, Output>) {
  return operation({
    ...declaration,
    input: declaration.input.extend({ idempotencyKey: idempotencyKeySchema }),
    idempotent: true,
    run(studio, actor, given) {
      const { idempotencyKey: key, ...input } = given as { idempotencyKey?: string }
      return createOnce(studio, actor, {
        key,
        request: [declaration.http, input],
        create: (commit) => create(studio, actor, input as never, commit),
        replay: (created) => replay(studio, actor, created),
      })
    },
  })
}

export function download<Input extends z.ZodType>(declaration: Download<Input>): Download<Input> {
  return declaration
}
