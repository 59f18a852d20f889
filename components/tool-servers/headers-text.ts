const JSON_PAIR = /"([^"]+)"\s*:\s*"([^"]+)"/g
const CURL_OPTION = /(?:^|\s)(?:-H|--header)\s+["']([^:]+):([^"']+)["']/g

/**
 * Reads headers as people paste them: one `Name: value` on each line, JSON's pairs or curl's options. A line that is no
 * header is passed on without a name, which the server refuses in words.
 */
export function readHeadersText(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => !/^[{}\s]*$/.test(line))
  const pairs = lines.flatMap((line) => {
    const quoted = [...line.matchAll(/^\s*[{"]/.test(line) ? JSON_PAIR : CURL_OPTION)]
    return quoted.length > 0 ? quoted : [/^([^:]+):(.*\S)/.exec(line) ?? []]
  })
  return Object.fromEntries(pairs.map(([, name = '', value = '?']) => [name.trim(), value.trim()]))
}
