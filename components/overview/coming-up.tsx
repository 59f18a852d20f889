'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { CARD_STYLE, Card, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { NameLink } from '@/components/ui/link'
import { CellNote } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { Overview } from '@/lib/workflows/reports/schemas'

export function ComingUp({ next }: Pick<Overview, 'next'>): ReactNode {
  const t = useTranslations('overview.next')
  const base = `/w/${useWorkspace()}`
  const timeline = (
    <ButtonLink size="sm" variant="ghost" href={`${base}/timeline`}>
      {t('timeline')}
    </ButtonLink>
  )
  return (
    <Section title={t('title')} actions={timeline}>
      {next.length === 0 ? (
        <Card className="text-muted text-sm">{t('none')}</Card>
      ) : (
        <ul className={cn(CARD_STYLE, 'divide-y text-sm')}>
          {next.map(({ id, name, agentDisplayName, at }) => (
            <li key={id} className="flex items-center gap-3 px-4 pt-1 pb-2">
              <div className="min-w-0 flex-1">
                <NameLink href={`${base}/schedules/${id}`}>{name}</NameLink>
                <CellNote>{agentDisplayName}</CellNote>
              </div>
              <div className="text-right">
                <Time value={at} format="relative" className="block py-0.5" />
                <CellNote>
                  <Time value={at} />
                </CellNote>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  )
}
