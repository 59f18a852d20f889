'use client'

import { Copy } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useRef } from 'react'
import { Button } from './button'
import { useToast } from './toast'

/** Text to read or take away exactly as it is: a key, a link, settings, JSON. */
export function CopyBlock({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations('ui')
  const toast = useToast()
  const block = useRef<HTMLPreElement>(null)

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      toast({ text: t('copied') })
    } catch {
      // Browsers give no clipboard to a page served over plain HTTP.
      if (block.current) getSelection()?.selectAllChildren(block.current)
      toast({ text: t('copyByHand'), tone: 'info' })
    }
  }

  return (
    <figure aria-label={label} className="flex min-w-0 items-start rounded-lg border bg-canvas">
      <pre ref={block} className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-3 py-2.5 text-xs leading-5">
        {text}
      </pre>
      <Button
        variant="ghost"
        size="sm"
        icon={<Copy />}
        aria-label={t('copy', { label })}
        onClick={copy}
        className="m-1.5"
      />
    </figure>
  )
}
