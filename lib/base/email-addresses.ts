import { uniq } from 'es-toolkit'
import { z } from 'zod'

const MAX_ADDRESS_LENGTH = 254
const PART = /"[^"]*"|<[^<>]*>|[^\s,;<>]+/g
const addressSchema = z.email().max(MAX_ADDRESS_LENGTH)

/**
 * Reads addresses as people paste them: apart by commas, semicolons, spaces or lines, with a name before one in angle
 * brackets, or with `mailto:`. `invalid` is the first part that is neither an address nor such a name.
 */
export function readEmailAddresses(text: string): { addresses: string[]; invalid: string | undefined } {
  const parts: string[] = []
  let words: string[] = []
  for (const [part] of text.matchAll(PART)) {
    if (part.startsWith('<')) parts.push(part.slice(1, -1))
    else if (part.includes('@')) parts.push(...words, part)
    else {
      words.push(part)
      continue
    }
    words = []
  }
  const tidy = [...parts, ...words].map((part) =>
    part
      .toLowerCase()
      .replace(/^[\s'"]*(mailto:)?|['".]$/g, '')
      .trim(),
  )
  return { addresses: uniq(tidy), invalid: tidy.find((address) => !addressSchema.safeParse(address).success) }
}
