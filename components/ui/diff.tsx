'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { compareTexts } from './compare-texts'

interface DiffProps {
  /** Says what is compared, for screen readers. */
  label: string
  before: string
  after: string
}

/** Shows what was removed from a text and what was added to it. Both stay plain text. */
export function Diff({ label, before, after }: DiffProps): ReactNode {
  const t = useTranslations('ui.diff')
  const parts = useMemo(() => compareTexts(before, after), [before, after])
  if (before === after) return <p className="text-muted text-sm">{t('same')}</p>

  return (
    <figure aria-label={label} className="min-w-0 rounded-lg border bg-canvas">
      <figcaption className="flex gap-3 border-b px-3 py-1.5 text-xs">
        <span className={REMOVED}>{t('removed')}</span>
        <span className={ADDED}>{t('added')}</span>
      </figcaption>
      <pre className="wrap-anywhere whitespace-pre-wrap px-3 py-2.5 text-xs leading-5">
        {parts.map(({ kind, text }, index) => {
          const { Tag, className } = LOOKS[kind]
          return (
            <Tag key={index} className={className}>
              {text}
            </Tag>
          )
        })}
      </pre>
    </figure>
  )
}

const REMOVED = 'rounded-sm bg-danger-soft text-danger line-through'
const ADDED = 'rounded-sm bg-success-soft text-success underline'

const LOOKS = {
  same: { Tag: 'span', className: undefined },
  removed: { Tag: 'del', className: REMOVED },
  added: { Tag: 'ins', className: ADDED },
} as const
