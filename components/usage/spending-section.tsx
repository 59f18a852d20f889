'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { Section } from '@/components/ui/card'
import { MonthCard, type MonthProps } from './month-card'

/** On the page of a mission or a schedule. `usageQuery` is that of the Usage page which tells more. */
export function SpendingSection({
  usageQuery,
  ...month
}: MonthProps & { usageQuery: Record<string, string> }): ReactNode {
  const t = useTranslations('usage')
  const href = `/w/${useWorkspace()}/usage?${new URLSearchParams(usageQuery)}`
  return (
    <Section
      title={t('spending')}
      actions={
        <ButtonLink size="sm" href={href}>
          {t('details')}
        </ButtonLink>
      }
    >
      <MonthCard {...month} />
    </Section>
  )
}
