import { attempt, isPlainObject } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'

/** Arguments being changed: some of them, each in its own control, or else all of them as JSON. */
export type ArgumentDraft = { edits: Map<string, string> } | { json: string }

type Reading = { input: JsonObject } | { field: string; cause: string }

/** A text is edited as it is, and any other value as JSON. */
export function textOfArgument(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}

/** A value of one line, such as an address, gains no space from a phone's keyboard and no line break from Enter. */
function readArgument(asked: unknown, text: string): unknown {
  if (typeof asked !== 'string') return JSON.parse(text)
  return asked === asked.trim() && !asked.includes('\n') ? text.trim() : text
}

/** What was not edited stays exactly as the agent wrote it. */
export function readArguments(asked: JsonObject, draft: ArgumentDraft): Reading {
  if ('json' in draft) {
    const [error, input] = attempt<unknown, Error>(() => JSON.parse(draft.json))
    return isPlainObject(input) ? { input } : { field: 'input', cause: error?.message ?? '' }
  }
  const changed: [string, unknown][] = []
  for (const [name, text] of draft.edits) {
    const [error, value] = attempt<unknown, Error>(() => readArgument(asked[name], text))
    if (error) return { field: `input.${name}`, cause: error.message }
    changed.push([name, value])
  }
  return { input: { ...asked, ...Object.fromEntries(changed) } }
}
