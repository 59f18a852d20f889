import type { Locale } from '@/lib/core/locale'

/** Each in its own language, for the reader who cannot read the current one. */
export const LANGUAGES: { value: Locale; label: string }[] = [
  { value: 'en', label: 'English' },
  { value: 'fr', label: 'Français' },
]
