import { createHash } from 'node:crypto'
import { type Message, type Part, Role, type Task, TaskState } from '@a2a-js/sdk'
import { compact, isEmptyObject } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { JobReport } from '@/lib/protocol/job'
import { resultSchema } from '@/lib/protocol/job-state'
import type { JobRequest } from '@/lib/protocol/requests'
import { agentText, messageSchema, withoutGaps } from '@/lib/protocol/text'

const MAX_QUESTION_LENGTH = 20_000
const questionSchema = agentText(MAX_QUESTION_LENGTH)
const TEXT_TYPE = /^text\/|json|xml|yaml/i

const STATUSES: Partial<Record<TaskState, JobReport['status']>> = {
  [TaskState.TASK_STATE_COMPLETED]: 'succeeded',
  [TaskState.TASK_STATE_FAILED]: 'failed',
  [TaskState.TASK_STATE_REJECTED]: 'failed',
  [TaskState.TASK_STATE_CANCELED]: 'cancelled',
  [TaskState.TASK_STATE_INPUT_REQUIRED]: 'awaiting',
  [TaskState.TASK_STATE_AUTH_REQUIRED]: 'awaiting',
}

type Redact = (text: string) => string

/** `taskPrompt` is the message's text. The rest of an input goes as data, or as JSON text if the card takes no data. */
export function partsOf(input: JsonObject, takesJson: boolean): JsonObject[] {
  const { taskPrompt, ...others } = input
  const text = typeof taskPrompt === 'string' && taskPrompt.trim() ? taskPrompt : undefined
  if (text && isEmptyObject(others)) return [{ text }]
  const data = text ? others : input
  return compact([text && { text }, takesJson ? { data } : { text: JSON.stringify(data) }])
}

/** An agent may answer a message with one of its own, and then there is no task to follow. */
export function reportOf(outcome: Task | Message, redact: Redact): JobReport {
  if ('messageId' in outcome) {
    return withoutGaps({ status: 'succeeded', result: resultSchema.parse(redact(textOf(outcome.parts))) })
  }
  const { id: remoteId, status: now, artifacts = [], history = [] } = outcome
  const status = (now && STATUSES[now.state]) ?? 'running'
  if (status === 'running') return { status, remoteId }
  const last = now?.message ?? history.findLast(({ role }) => role === Role.ROLE_AGENT)
  const said = redact(textOf(last?.parts))
  const made = redact(compact(artifacts.map(({ parts }) => textOf(parts))).join('\n\n'))
  if (status === 'succeeded') return withoutGaps({ status, remoteId, result: resultSchema.parse(made || said) })
  const message = messageSchema.parse(said)
  if (status !== 'awaiting') return withoutGaps({ status, remoteId, message, result: resultSchema.parse(made) })
  if (now?.state !== TaskState.TASK_STATE_INPUT_REQUIRED)
    return withoutGaps({ status, remoteId, message, requests: [] })
  // Each question is a new message, even one that repeats the words of the last.
  const identity = JSON.stringify([last?.messageId || now.timestamp, said])
  const question: JobRequest = withoutGaps({
    kind: 'question',
    key: createHash('sha256').update(identity).digest('hex'),
    question: questionSchema.parse(said) ?? '…',
    context: questionSchema.parse(made),
  })
  return { status, remoteId, requests: [question] }
}

/** A streamed text arrives as many parts, which may end in the middle of a word. */
function textOf(parts: Part[] = []): string {
  const isText = (part?: Part): boolean => part?.content?.$case === 'text'
  const gapBefore = (index: number): string => (isText(parts[index]) && isText(parts[index - 1]) ? '' : '\n\n')
  return parts
    .map((part, index) => gapBefore(index) + textOfPart(part))
    .join('')
    .trim()
}

/** A file's address is shown and never fetched. Of a file that is not text, only the name is kept. */
function textOfPart({ content, filename, mediaType }: Part): string {
  switch (content?.$case) {
    case 'text':
      return content.value
    case 'data':
      return `\`\`\`json\n${JSON.stringify(content.value, null, 2)}\n\`\`\``
    case 'url':
      return compact([filename, content.value]).join(': ')
    case 'raw':
      return TEXT_TYPE.test(mediaType) ? content.value.toString() : `[${compact([filename, mediaType]).join(', ')}]`
    default:
      return ''
  }
}
