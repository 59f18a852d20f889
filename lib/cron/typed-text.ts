const QUOTES = /^["'`‘’“”«»\s]+|["'`‘’“”«»\s]+$/g

/** Undoes what pasting adds: accents, invisible and full-width characters, typographic dashes, surrounding quotes. */
export function plainText(typed: string): string {
  return typed
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(QUOTES, '')
}
