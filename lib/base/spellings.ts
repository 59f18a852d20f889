import { attempt, escape as escapeHtml, uniq } from 'es-toolkit'

/** A shorter text is likely an ordinary word too, and so is its base64. */
export const SHORTEST_SECRET = 8

/** The ways in which a server may echo a text: as it is, or inside JSON, an address, a page or base64. */
export function spellingsOf(text: string): string[] {
  const json = inJson(text)
  // Python, PHP and Go each escape more than they must.
  const ascii = json.replace(/[^ -~]/g, asCodeUnit)
  const inJsons = [json, inJson(json), ascii, ascii.replaceAll('/', '\\/'), json.replace(/[<>&]/g, asCodeUnit)]
  const encoded = text.length < SHORTEST_SECRET ? [] : uniq([text, json]).flatMap(inBase64)
  return uniq([text, ...inJsons, ...inAddresses(text), escapeHtml(text), ...encoded])
}

function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}

function asCodeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

function inAddresses(text: string): string[] {
  // Half of a surrogate pair cannot be encoded.
  const [, loose] = attempt(() => encodeURIComponent(text))
  if (loose === null) return []
  const strict = loose.replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
  const form = new URLSearchParams({ '': text }).toString().slice(1)
  return [loose, strict, strict.replaceAll('%2F', '/'), strict.replaceAll('%20', '+'), form, encodeURI(text)]
}

/**
 * Base64 takes bytes three at a time, so a text inside a longer one has three spellings. Each leaves out the characters
 * at its ends, which also depend on the neighbours.
 */
function inBase64(text: string): string[] {
  const bytes = Buffer.from(text)
  const inside = [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString('base64')
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  )
  return [bytes.toString('base64'), ...inside].flatMap((each) => [each, each.replaceAll('+', '-').replaceAll('/', '_')])
}
