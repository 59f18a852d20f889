import anyAscii from 'any-ascii'
import { trim } from 'es-toolkit'

/** The name's words in lower-case Latin letters and digits, joined by hyphens. It is empty if there are none. */
export function slugify(name: string, maxLength: number): string {
  // Each word is spelled apart, since symbols would be spelled out too, and a soft sign becomes an apostrophe.
  const words = name.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const spelled = words.map((word) =>
    anyAscii(word)
      .toLowerCase()
      .replace(/[^a-z0-9]/g, ''),
  )
  return trim(spelled.filter(Boolean).join('-').slice(0, maxLength), '-')
}
