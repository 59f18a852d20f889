'use client'

import { differenceBy } from 'es-toolkit'
import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Toast } from 'radix-ui'
import { createContext, type ReactNode, use, useCallback, useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { Button } from './button'
import { cn } from './cn'
import { TextLink } from './link'
import { NOTICE_ICONS } from './notice'
import { POPUP_STYLE } from './overlay-style'
import { TONE_TEXT } from './tone'

export interface ToastMessage {
  text: string
  tone?: 'success' | 'info' | 'warning' | 'danger'
  link?: { href: string; label: string }
}

const MAX_SHOWN = 3
const SHOWN_MS = 5000
const FAILURE_SHOWN_MS = 12_000

const ToastContext = createContext<(message: ToastMessage) => void>(() => {})

export function useToast(): (message: ToastMessage) => void {
  return use(ToastContext)
}

function Message({ text, tone = 'success', link, onGone }: ToastMessage & { onGone(): void }): ReactNode {
  const t = useTranslations('ui')
  const Icon = NOTICE_ICONS[tone]
  return (
    <Toast.Root
      duration={tone === 'danger' ? FAILURE_SHOWN_MS : SHOWN_MS}
      onOpenChange={onGone}
      className={cn(POPUP_STYLE, 'flex items-start gap-2.5 py-2 pr-2 pl-3')}
    >
      <Icon className={cn('mt-1.5 size-4 shrink-0', TONE_TEXT[tone])} />
      <Toast.Description className="min-w-0 flex-1 py-1">
        {text} {link && <TextLink href={link.href}>{link.label}</TextLink>}
      </Toast.Description>
      <Toast.Close asChild>
        <Button variant="ghost" size="sm" icon={<X />} aria-label={t('dismiss')} />
      </Toast.Close>
    </Toast.Root>
  )
}

export function Toaster({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations('ui')
  const [shown, setShown] = useState<(ToastMessage & { id: number })[]>([])
  const lastId = useRef(0)
  const show = useCallback((message: ToastMessage) => {
    const id = ++lastId.current
    setShown((earlier) => [...earlier, { ...message, id }].slice(-MAX_SHOWN))
  }, [])
  const viewport = useRef<HTMLOListElement>(null)

  // Radix gives Escape only to what opened last. The toasts go before it looks, so the key reaches the panel or dialog.
  useEffect(() => {
    function giveWay({ key, isComposing }: KeyboardEvent): void {
      if (key !== 'Escape' || isComposing || viewport.current?.contains(document.activeElement)) return
      // A toast that still waits in a transition has not been seen, so it stays.
      flushSync(() => setShown((all) => differenceBy(all, shown, ({ id }) => id)))
    }
    window.addEventListener('keydown', giveWay, { capture: true })
    return () => window.removeEventListener('keydown', giveWay, { capture: true })
  }, [shown])

  return (
    <Toast.Provider label={t('notification')}>
      <ToastContext value={show}>{children}</ToastContext>
      {shown.map(({ id, ...message }) => (
        <Message key={id} {...message} onGone={() => setShown((all) => all.filter((other) => other.id !== id))} />
      ))}
      <Toast.Viewport
        ref={viewport}
        label={t('notifications')}
        className="fixed right-3 bottom-3 z-42 flex w-96 max-w-[calc(100vw-1.5rem)] flex-col gap-2 outline-none"
      />
    </Toast.Provider>
  )
}
