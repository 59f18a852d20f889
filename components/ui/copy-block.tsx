'use client'

import { Copy } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useRef } from 'react'
import { Button } from './button'
import { useCopy } from './use-copy'

/** Text to read or take away exactly as it is: a key, a link, settings, JSON. */
export function CopyBlock({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations('ui')
  const block = useRef<HTMLPreElement>(null)
  const copy = useCopy(text, block)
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
