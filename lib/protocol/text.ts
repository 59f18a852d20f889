import { isUndefined, omitBy } from 'es-toolkit'
import { z } from 'zod'

export const MAX_LABEL_LENGTH = 200
export const MAX_MESSAGE_LENGTH = 2000

/** Replaces what PostgreSQL cannot store: NUL, and half of a surrogate pair. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD')
}

/** The same for every key and string of a JSON value. */
export function storableJson<Value>(value: Value): Value {
  // JSON.stringify escapes exactly those characters; an escaped backslash is matched so that it is stepped over.
  const text = JSON.stringify(value).replace(/\\(?:\\|u0000|ud[89a-f]..)/g, (found) =>
    found === '\\\\' ? found : '\uFFFD',
  )
  return JSON.parse(text)
}

/** A detail that an agent may leave out or get wrong without spoiling the rest. */
export function lenient<Schema extends z.ZodType>(schema: Schema) {
  return schema.optional().catch(undefined)
}

/** An agent's text, cut to size and safe to store. Blank text counts as none. */
export function agentText(maxLength: number) {
  return lenient(z.string().transform((text) => storable(text.trim().slice(0, maxLength)) || undefined))
}

export const labelSchema = agentText(MAX_LABEL_LENGTH)
export const messageSchema = agentText(MAX_MESSAGE_LENGTH)

const CODE = /^([a-z0-9]+([_.:-][a-z0-9]+)*|[A-Z0-9]+(_[A-Z0-9]+)+|E[A-Z]{3,}|HTTP \d{3})$/

/** Text such as `human_input`, `ECONNRESET` or `HTTP 502` is not the agent's words, and is never quoted as such. */
export function isCode(text: string): boolean {
  return CODE.test(text)
}

/** A `reason`, if it is written for people. Most are codes. */
export const reasonSchema = messageSchema.transform((reason) => (reason && !isCode(reason) ? reason : undefined))

/** In dollars. A larger cost is taken for a mistake, and counts as not reported. */
export const MAX_COST = 1e9

export const costSchema = z
  .union([z.number(), z.string().trim().min(1)])
  .pipe(z.coerce.number<string | number>().min(0).max(MAX_COST))

/** In a report an absent key means no change, so none may be left as undefined. */
export function withoutGaps<Entries extends object>(entries: Entries): Entries {
  return omitBy(entries, isUndefined) as Entries
}

/** The first sound entries of a list; the others are dropped. */
export function soundList<Entry>(entry: z.ZodType<Entry>, most: number) {
  return lenient(
    z.array(z.unknown()).transform((sent) => sent.slice(0, most).flatMap((each) => entry.safeParse(each).data ?? [])),
  )
}
