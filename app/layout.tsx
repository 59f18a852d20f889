import './globals.css'
import type { Metadata } from 'next'
import { cookies, headers } from 'next/headers'
import { getLocale, getTimeZone } from 'next-intl/server'
import type { ReactNode } from 'react'
import { PREFERENCE_COOKIES, THEMES } from '@/components/frame/preferences'
import { Providers } from '@/components/frame/providers'
import { NONCE_HEADER } from './request-names'

// Every page carries its own nonce, so none can be rendered ahead.
export const dynamic = 'force-dynamic'

export const metadata: Metadata = {
  title: { default: 'Studio', template: '%s · Studio' },
  icons: '/favicon.svg',
  robots: { index: false },
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const locale = await getLocale()
  const chosenTheme = (await cookies()).get(PREFERENCE_COOKIES.theme)?.value
  const theme = THEMES.find((known) => known === chosenTheme) ?? 'system'
  return (
    <html lang={locale} data-theme={theme}>
      <body>
        <Providers
          locale={locale}
          zone={await getTimeZone()}
          now={Date.now()}
          nonce={(await headers()).get(NONCE_HEADER) ?? ''}
        >
          {children}
        </Providers>
      </body>
    </html>
  )
}
