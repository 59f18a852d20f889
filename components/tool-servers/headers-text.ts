/**
 * Reads headers as people paste them: one `Name: value` on each line, perhaps with the quotes and commas of JSON or
 * with curl's `-H`. A line that is no header is passed on without a name, which the server refuses in words.
 */
export function readHeadersText(text: string): Record<string, string> {
  const lines = text.split('\n').map((line) => line.trim())
  return Object.fromEntries(
    lines
      .filter((line) => !/^[{}\s]*$/.test(line))
      .map((line) => {
        const [, name, value] =
          /^\{?\s*"([^":]+)"\s*:\s*"(.*)"\s*[,}]?$/.exec(line) ??
          /^(?:-H|--header)\s+["']([^:]+):(.+)["']\s*\\?$/.exec(line) ??
          /^([^:]+):(.+)$/.exec(line) ??
          []
        return name && value ? [name.trim(), value.trim()] : ['', '?']
      }),
  )
}
