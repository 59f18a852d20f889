'use client'

import { ChevronRight, ChevronsLeft } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ButtonLink } from './button'
import { useUrlFilters } from './use-url-filters'

/** Each page is an entry in the browser's history, so Back is the previous page. */
export function Pager({ nextCursor }: { nextCursor: string | null }): ReactNode {
  const t = useTranslations('ui.pager')
  const { params, hrefWith } = useUrlFilters()
  if (!nextCursor && !params.has('cursor')) return null
  return (
    <nav aria-label={t('label')} className="flex justify-end gap-2">
      {params.has('cursor') && (
        <ButtonLink href={hrefWith({})} icon={<ChevronsLeft />}>
          {t('first')}
        </ButtonLink>
      )}
      {nextCursor && (
        <ButtonLink href={hrefWith({ cursor: nextCursor })}>
          {t('next')}
          <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  )
}
