const JSON_PART = /"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[{}[\],:]|\s+/g
const MAX_INDENT = 8

export function isJson(text: string): boolean {
  if (!/^[[{]/.test(text)) return false
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** Works on the text, because parsing would round long numbers such as ids. */
export function indentJson(json: string): string {
  let depth = 0
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`
  return json.replace(JSON_PART, (part) => {
    if (part === '{' || part === '[') depth++
    if (part === '}' || part === ']') depth--
    if (part === '{' || part === '[' || part === ',') return part + newLine()
    if (part === '}' || part === ']') return newLine() + part
    return part === ':' ? ': ' : part.trim()
  })
}
