import type { Context } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { StudioError } from '@/lib/core/errors'

export const MAX_BODY_BYTES = 2 * 1024 * 1024
export const MAX_NESTING = 64

/** Drops a byte order mark, and throws on bytes that are not UTF-8. */
const decoder = new TextDecoder('utf-8', { fatal: true })

/** The request's JSON, whatever its content type; `{}` when the body is empty. Throws only `StudioError`. */
export async function readJsonBody(context: Context, maxBytes: number): Promise<unknown> {
  const text = await readText(context, maxBytes)
  if (!text.trim()) return {}
  refuseDeepText(text)
  try {
    return JSON.parse(text)
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new StudioError('invalid_input', 'api.notJson')
  }
}

export function tooDeep(field?: string): StudioError {
  return new StudioError('invalid_input', 'api.tooDeep', { field, values: { limit: MAX_NESTING } })
}

async function readText(context: Context, maxBytes: number): Promise<string> {
  const limit = bodyLimit({
    maxSize: maxBytes,
    onError: () => {
      throw new StudioError('too_large', 'api.tooLarge', { values: { limit: maxBytes } })
    },
  })
  try {
    await limit(context, async () => {})
    return decoder.decode(await context.req.arrayBuffer())
  } catch (error) {
    throw error instanceof StudioError ? error : new StudioError('invalid_input', 'api.unreadable')
  }
}

/** Runs before parsing, since megabytes of `[` would cost the parser many times their size. */
function refuseDeepText(text: string): void {
  let depth = 0
  let inString = false
  for (let index = 0; index < text.length; index++) {
    const character = text[index]
    if (character === '"') inString = !inString
    else if (inString) index += character === '\\' ? 1 : 0
    else if (character === ']' || character === '}') depth--
    else if ((character === '[' || character === '{') && ++depth > MAX_NESTING) throw tooDeep()
  }
}
