'use client'

import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { setNonce } from 'get-nonce'
import { NextIntlClientProvider } from 'next-intl'
import { Tooltip } from 'radix-ui'
import { type ReactNode, startTransition, use, useEffect, useState } from 'react'
import { NowProvider } from '@/components/ui/now'
import { Toaster } from '@/components/ui/toast'
import type { Locale } from '@/lib/base/locale'
import { loadMessages } from '@/messages/load'
import { remember } from './preferences'
import { useKeepFocus } from './use-keep-focus'

interface ProvidersProps {
  locale: Locale
  /** The zone that the server rendered in: this browser's as of its last visit. */
  zone: string
  now: number
  nonce: string
  children: ReactNode
}

export function Providers({ locale, now, children, ...first }: ProvidersProps): ReactNode {
  const messages = use(loadMessages(locale))
  const [queries] = useState(() => new QueryClient())
  const [zone, setZone] = useState(first.zone)
  // The document keeps the policy of its first answer, whatever nonce a refresh brings.
  const [nonce] = useState(first.nonce)

  useKeepFocus()

  useEffect(() => {
    // Dialogs lock scrolling with a style element.
    setNonce(nonce)
    // The date picker adds one too, and looks for its nonce under this name.
    Object.assign(window, { __webpack_nonce__: nonce })
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
    remember('zone', timeZone)
    startTransition(() => setZone(timeZone))
  }, [nonce])

  return (
    <NextIntlClientProvider locale={locale} messages={messages} timeZone={zone}>
      <QueryClientProvider client={queries}>
        <NowProvider serverNow={now}>
          <Tooltip.Provider delayDuration={200}>
            <Toaster>{children}</Toaster>
          </Tooltip.Provider>
        </NowProvider>
      </QueryClientProvider>
    </NextIntlClientProvider>
  )
}
