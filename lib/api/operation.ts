import type { z } from 'zod'
import type { Actor } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

/**
 * One thing that a member can ask of Studio. The REST API, its OpenAPI document, the pages and the server action are
 * all served from this declaration. `run` authorises; the input is the path, query and body merged.
 */
export interface Operation<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  http: `${Method} /api/${string}`
  summary: string
  input: Input
  output: Output
  /** 200 when left out. */
  status?: number | { of(output: z.output<Output>): number; possible: number[] }
  /** The `Idempotency-Key` header is read into the input's `idempotencyKey`. */
  idempotent?: true
  /** For a body that may outgrow `MAX_BODY_BYTES`. */
  maxBodyBytes?: number
  run(studio: Studio, actor: Actor, input: z.output<Input>): Promise<z.output<Output>>
}

/** A read whose answer is a streamed file. */
export interface Download<Input extends z.ZodType = z.ZodType> {
  http: `GET /api/${string}`
  summary: string
  input: Input
  contentType: string
  fileName: string
  /** Authorises before it resolves, so that a refusal is still a plain error answer. */
  open(studio: Studio, actor: Actor, input: z.output<Input>): Promise<AsyncIterable<string | Uint8Array>>
}

export function operation<Input extends z.ZodType, Output extends z.ZodType>(
  declaration: Operation<Input, Output>,
): Operation<Input, Output> {
  return declaration
}

export function download<Input extends z.ZodType>(declaration: Download<Input>): Download<Input> {
  return declaration
}
