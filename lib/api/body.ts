import { StudioError } from '@/lib/base/errors'
import { MAX_NESTING, tooDeep, tooLarge } from '@/lib/base/input-limits'

export const MAX_BODY_BYTES = 2 * 1024 * 1024
/** Drops a byte order mark, and throws on bytes that are not UTF-8. */
const decoder = new TextDecoder('utf-8', { fatal: true })

/** The request's JSON, whatever its content type; `{}` when the body is empty. Throws only `StudioError`. */
export async function readJsonBody(request: Request, maxBytes: number): Promise<unknown> {
  const text = await readText(request, maxBytes)
  if (!text.trim()) return {}
  refuseDeepText(text)
  try {
    return JSON.parse(text)
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new StudioError('invalid_input', 'api.notJson')
  }
}

// Hono's bodyLimit rebuilds the request, which fails on Node's adapter when the standard Request is kept for Next.
async function readText(request: Request, maxBytes: number): Promise<string> {
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge(maxBytes)
  const chunks: Uint8Array[] = []
  let size = 0
  try {
    // Cancelling would close the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      size += chunk.length
      if (size > maxBytes) throw tooLarge(maxBytes)
      chunks.push(chunk)
    }
    return decoder.decode(Buffer.concat(chunks))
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
