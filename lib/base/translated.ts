import { LOCALES, type Locale } from './locale'

// A short text that is stored for readers of every language has one line for each, in the order of LOCALES. A text
// of one line, such as a name that a person typed, is the same for them all.

export function joinTranslations(translate: (locale: Locale) => string): string {
  const lines = LOCALES.map(translate)
  return new Set(lines).size === 1 ? (lines[0] ?? '') : lines.join('\n')
}

export function inLocale(text: string, locale: Locale): string {
  const lines = text.split('\n')
  return lines[LOCALES.indexOf(locale)] || (lines[0] ?? '')
}
