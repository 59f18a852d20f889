import { DAY, SECOND } from '@/lib/base/time'

export const THEMES = ['system', 'light', 'dark'] as const

export type Theme = (typeof THEMES)[number]

/** Kept in cookies, so that the server's first answer already has the right language, zone and colours. */
export const PREFERENCE_COOKIES = {
  locale: 'studio-locale',
  /** A language chosen while signed out, which the next sign-in gives to the account. */
  localeToSave: 'studio-locale-to-save',
  overviewPeriod: 'studio-overview-period',
  theme: 'studio-theme',
  zone: 'studio-zone',
  workspace: 'studio-workspace',
}

export function remember(preference: keyof typeof PREFERENCE_COOKIES, value: string, lifetime = 365 * DAY): void {
  const cookie = `${PREFERENCE_COOKIES[preference]}=${encodeURIComponent(value)}`
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent over plain HTTP
  document.cookie = `${cookie}; path=/; max-age=${lifetime / SECOND}; samesite=lax`
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme
  remember('theme', theme)
}
