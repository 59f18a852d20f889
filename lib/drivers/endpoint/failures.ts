import { compact } from 'es-toolkit'
import type { Reply } from '@/lib/net/outbound'
import type { Answer, CallFailure } from '@/lib/protocol/job'
import { messageSchema } from '@/lib/protocol/text'

export type Failure = Extract<Answer, { kind: 'failed' }>

export function notSent(cause: CallFailure, message?: string, retryable = false): Failure {
  return { kind: 'failed', cause, message, mayHaveArrived: false, retryable }
}

export function mayHaveArrived(cause: CallFailure, message?: string): Failure {
  return { kind: 'failed', cause, message, mayHaveArrived: true, retryable: true }
}

export function failureOfCall({ cause, sent, code }: Extract<Reply, { kind: 'failure' }>): Failure {
  if (cause === 'address_refused') return notSent('address_refused')
  if (!sent) return notSent('agent_unreachable', code, true)
  return cause === 'too_large' ? mayHaveArrived('bad_answer', 'answer_too_large') : mayHaveArrived('no_answer', code)
}

/** Reads a status of 300 or more. Only an agent that is `repeatable` is asked again once it has answered at all. */
export function failureOfStatus(status: number, said: string | undefined, repeatable: boolean): Failure {
  const message = messageSchema.parse(compact([`HTTP ${status}`, said]).join(': '))
  // A gateway may give up on a request that it has passed on, and then the agent is still at work.
  if (status === 504 || status === 524) return mayHaveArrived('no_answer', message)
  if (status >= 500) return mayHaveArrived('agent_error', message)
  // These two redirects are also how a server points to the outcome of what it has done.
  if (status === 302 || status === 303) return mayHaveArrived('bad_answer', message)
  // This is how a server says that it is still working on a request with the same key.
  if (status === 409 && repeatable) return mayHaveArrived('request_refused', message)
  return notSent('request_refused', message, repeatable && (status === 408 || status === 429))
}
