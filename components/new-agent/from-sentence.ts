import { uniq, upperFirst } from 'es-toolkit'
import { readSentence } from '@/lib/cron/sentence'

const NAME_WORDS = 5
const EMAIL = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g
/** Studio sends the result. A model that is told to would look for a tool, and might declare the task failed. */
const SENDING =
  /,? (?:and|then|et|puis) (?:(?:send|e-?mail|post) (?:it|that|them|the result) to|envo(?:ie|yez)-l(?:e|a|es) à) (?:(?![.;] | (?:if|when|unless|only|si|quand) ).)+$/i

interface Described {
  name: string
  taskPrompt: string
  cron: string | null
  emails: string
}

/** Splits a job that is described in one sentence into the fields of a draft. */
export function fromSentence(sentence: string): Described {
  const first = readSentence(sentence)
  const [sending = ''] = SENDING.exec(first.rest) ?? []
  const task = first.rest.slice(0, first.rest.length - sending.length)
  // The timing may also stand just before the sending.
  const { cron, rest } = first.cron ? { cron: first.cron, rest: task } : readSentence(task)
  const taskPrompt = upperFirst(rest)
  return {
    name: taskPrompt
      .split(' ', NAME_WORDS)
      .join(' ')
      .replace(/[,.;:].*/, ''),
    taskPrompt,
    cron,
    emails: uniq(sending.match(EMAIL) ?? []).join(', '),
  }
}
