import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import type { Surroundings } from '@/components/palette/use-fixed-commands'
import { useToast } from '@/components/ui/toast'

const PRELOAD_AFTER_MS = 2000

const loadPalette = () => import('@/components/palette/palette')

/** The command palette, which Ctrl+K or ⌘K also opens. Its code is loaded apart from the page's, which never waits for it. */
export function usePalette(surroundings: Surroundings): { show(): void; palette: ReactNode } {
  const t = useTranslations('palette')
  const toast = useToast()
  const [loaded, setLoaded] = useState<Awaited<ReturnType<typeof loadPalette>>>()
  const [open, setOpen] = useState(false)

  function show(): void {
    setOpen(true)
    if (loaded) return
    loadPalette().then(setLoaded, () => {
      setOpen(false)
      toast({ text: t('notLoaded'), tone: 'danger' })
    })
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && /^k$/i.test(event.key)
    if (!isShortcut) return
    event.preventDefault()
    if (open) setOpen(false)
    // A command could take the page away from under a form that is being filled in.
    else if (!document.querySelector('[role=dialog]')) show()
  })

  useEffect(() => {
    // Fetched ahead, so that the first letters after the shortcut are not lost. A failure is reported on opening.
    const timer = setTimeout(() => loadPalette().then(setLoaded, () => {}), PRELOAD_AFTER_MS)
    const listener = (event: KeyboardEvent): void => onKeyDown(event)
    document.addEventListener('keydown', listener)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('keydown', listener)
    }
  }, [])

  return { show, palette: loaded && <loaded.Palette open={open} onOpenChange={setOpen} {...surroundings} /> }
}
