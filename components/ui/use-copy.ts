import { useTranslations } from 'next-intl'
import type { RefObject } from 'react'
import { useToast } from './toast'

/** Returns a function that copies the text. Where it cannot, it selects the element that shows the text. */
export function useCopy(text: string, shownIn: RefObject<HTMLElement | null>): () => Promise<void> {
  const t = useTranslations('ui')
  const toast = useToast()
  return async () => {
    try {
      await navigator.clipboard.writeText(text)
      toast({ text: t('copied') })
    } catch {
      // Browsers give no clipboard to a page served over plain HTTP.
      if (shownIn.current) getSelection()?.selectAllChildren(shownIn.current)
      toast({ text: t('copyByHand'), tone: 'info' })
    }
  }
}
