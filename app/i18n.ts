import { match } from '@formatjs/intl-localematcher'
import { attempt } from 'es-toolkit'
import Negotiator from 'negotiator'
import { cookies, headers } from 'next/headers'
import { getRequestConfig } from 'next-intl/server'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'
import { LOCALES, type Locale } from '@/lib/base/locale'
import type { en } from '@/messages/en'
import { loadMessages } from '@/messages/load'
import { currentSession } from './session'

declare module 'next-intl' {
  interface AppConfig {
    Locale: Locale
    Messages: typeof en
  }
}

async function chooseLocale(): Promise<Locale> {
  // If the session cannot be read, the page that says so still needs a language.
  const session = await currentSession().catch(() => null)
  const chosen = session?.locale ?? (await cookies()).get(PREFERENCE_COOKIES.locale)?.value
  const accepted = (await headers()).get('accept-language') ?? ''
  const wanted = chosen ? [chosen] : new Negotiator({ headers: { 'accept-language': accepted } }).languages()
  const [, locale] = attempt(() => match(wanted, LOCALES, 'en') as Locale)
  return locale ?? 'en'
}

async function chooseZone(): Promise<string> {
  const timeZone = (await cookies()).get(PREFERENCE_COOKIES.zone)?.value ?? 'UTC'
  const [unknown] = attempt(() => new Intl.DateTimeFormat('en', { timeZone }))
  return unknown ? 'UTC' : timeZone
}

export default getRequestConfig(async () => {
  const locale = await chooseLocale()
  return { locale, messages: await loadMessages(locale), timeZone: await chooseZone() }
})
