import { deburr, trim } from 'es-toolkit'

/** The name's Latin letters and digits, in lower case and joined by hyphens. It is empty if there are none. */
export function slugify(name: string, maxLength: number): string {
  const words = deburr(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
  return trim(words.slice(0, maxLength), '-')
}
