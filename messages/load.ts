import { memoize } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import type { en } from './en'

const IMPORTS: Record<Locale, () => Promise<typeof en>> = {
  en: async () => (await import('./en')).en,
  fr: async () => (await import('./fr')).fr,
}

/**
 * Each language is a script of its own, which a browser fetches once and keeps. Sent with each page, the messages
 * would be most of its bytes. The promise is remembered because React's `use` needs the same one on every render.
 */
export const loadMessages = memoize((locale: Locale) => IMPORTS[locale]())
