import { MIMEType } from 'node:util'
import { attempt } from 'es-toolkit'
import { z } from 'zod'
import { failureOfCall, failureOfStatus } from '@/lib/drivers/endpoint/failures'
import type { Reply } from '@/lib/net/outbound'
import type { Answer } from '@/lib/protocol/job'
import { resultSchema } from '@/lib/protocol/job-state'
import { lenient, messageSchema, withoutGaps } from '@/lib/protocol/text'

const ACCEPTED = 202

const wordsSchema = lenient(z.string())

const errorSchema = z
  .object({
    message: wordsSchema,
    detail: wordsSchema,
    error: lenient(z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])),
  })
  .transform(({ message, detail, error }) => message ?? detail ?? error)

/** LangGraph's server sends its status before the work is done, so it reports a failure inside a 200. */
const lateErrorSchema = z.object({ __error__: errorSchema })

/** `redact` is applied before anything is cut short, so that no part of a credential is left. */
export function readStartReply(reply: Reply, repeatable: boolean, redact: (text: string) => string): Answer {
  if (reply.kind === 'failure') return failureOfCall(reply)
  if (reply.status === ACCEPTED) return { kind: 'accepted', report: { status: 'running' } }
  const text = redact(decode(reply))
  const [, json] = attempt(() => JSON.parse(text))
  if (reply.status >= 300) return failureOfStatus(reply.status, errorSchema.safeParse(json).data, repeatable)
  const failed = lateErrorSchema.safeParse(json).data
  if (failed) {
    return {
      kind: 'accepted',
      report: withoutGaps({ status: 'failed', message: messageSchema.parse(failed.__error__) }),
    }
  }
  // A file is no result that a person could read. Other JSON is kept as it was written, since parsing rounds long ids.
  const result = text.includes('\0') ? undefined : resultSchema.parse(typeof json === 'string' ? json : text)
  return { kind: 'accepted', report: withoutGaps({ status: 'succeeded', result }) }
}

function decode({ headers, body }: Extract<Reply, { kind: 'answer' }>): string {
  const [, decoder] = attempt(
    () => new TextDecoder(new MIMEType(String(headers['content-type'])).params.get('charset') ?? undefined),
  )
  return (decoder ?? new TextDecoder()).decode(body)
}
