'use client'

import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, use } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { type LinkProps, TextLink } from '@/components/ui/link'
import type { RunView } from '@/lib/subjects/runs/schemas'

/** Set by a page that shows runs in a side panel. */
export const ShowRunContext = createContext<((id: string) => void) | null>(null)

/** The props of a link to a run. Next calls `onNavigate` only for a plain click, so any other opens the run's page. */
export function useRunLink(): (id: string) => Pick<LinkProps, 'href' | 'onNavigate'> {
  const workspace = useWorkspace()
  const show = use(ShowRunContext)
  return (id) => ({
    href: `/w/${workspace}/runs/${id}`,
    onNavigate(event) {
      if (!show) return
      event.preventDefault()
      show(id)
    },
  })
}

export function BlockerLink({ run: { causeRunId } }: { run: RunView }): ReactNode {
  const t = useTranslations('runs.run')
  const linkTo = useRunLink()
  return (
    causeRunId && (
      <TextLink {...linkTo(causeRunId)} className="inline-block py-1">
        {t('blocker')}
      </TextLink>
    )
  )
}
