'use client'

import { Copy } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useRef } from 'react'
import { Button } from './button'
import { useCopy } from './use-copy'

interface CopyBlockProps {
  label: string
  text: string
  /** Shown in place of the text, which is still what is copied. */
  children?: ReactNode
}

/** Text to read or take away exactly as it is: a key, a link, settings, JSON. */
export function CopyBlock({ label, text, children }: CopyBlockProps): ReactNode {
  const t = useTranslations('ui')
  const block = useRef<HTMLDivElement>(null)
  const copy = useCopy(text, block)
  return (
    <figure aria-label={label} className="flex min-w-0 items-start rounded-lg border bg-canvas">
      <div ref={block} className="min-w-0 flex-1 px-3 py-2.5 text-sm">
        {children ?? <pre className="wrap-anywhere whitespace-pre-wrap text-xs leading-5">{text}</pre>}
      </div>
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
