import type { CallToolResult, ContentBlock, Tool } from '@modelcontextprotocol/client'
import { attempt, isEqual, isPlainObject } from 'es-toolkit'

export interface ToolAnswer {
  text: string
  failed: boolean
}

/** The TypeScript and Python SDKs check a tool's output after it has run, and report a mismatch in these words. */
const OUTPUT_MISMATCH = /^(MCP error -32602: )?Output validation error\b/
const ACTED = 'The tool ran, but its output did not match its schema. Do not repeat the call for that reason.'

export function readResult(tool: Tool, { content, structuredContent, isError }: CallToolResult): ToolAnswer {
  const parts = content.map(textOf)
  const isNew = structuredContent !== undefined && !parts.some((part) => repeats(part, structuredContent))
  const text = (isNew ? [...parts, JSON.stringify(structuredContent)] : parts).join('\n')
  return isError ? readError(tool, text) : { text, failed: false }
}

export function readError({ outputSchema }: Tool, text: string): ToolAnswer {
  if (outputSchema && OUTPUT_MISMATCH.test(text)) return { text: `${ACTED}\n${text}`, failed: false }
  return { text, failed: true }
}

/** MCP asks a server to give its structured content as text too, and the model need not pay for both. */
function repeats(text: string, structured: unknown): boolean {
  const [, parsed] = attempt(() => JSON.parse(text))
  // Python's SDK wraps a plain value in `result`.
  const candidates = isPlainObject(structured) ? [parsed, { result: parsed }, { result: text }] : [parsed, text]
  return candidates.some((candidate) => isEqual(candidate, structured))
}

/** Images, sound and other binary parts are named, not passed on. */
function textOf(part: ContentBlock): string {
  if (part.type === 'text') return part.text
  if (part.type === 'resource') return 'text' in part.resource ? part.resource.text : `[resource ${part.resource.uri}]`
  if (part.type !== 'resource_link') return `[${part.type}]`
  const link = `${part.title ?? part.name} <${part.uri}>`
  return part.description ? `${link}: ${part.description}` : link
}
