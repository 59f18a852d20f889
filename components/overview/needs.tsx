'use client'

import { CircleAlert, Gauge, Hand, Hourglass, type LucideIcon, Unplug, UserRound, X } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { Badge } from '@/components/ui/badge'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Link, TextLink } from '@/components/ui/link'
import { Time } from '@/components/ui/time'
import { TONE_TEXT, type Tone } from '@/components/ui/tone'
import { NEED_LISTS } from '@/lib/workflows/reports/need-lists'
import type { Need } from '@/lib/workflows/reports/schemas'

/** `folder` holds the page on which an item is fixed. */
const KINDS: Record<Need['kind'], { Icon: LucideIcon; tone: Tone; folder: string }> = {
  trouble: { Icon: CircleAlert, tone: 'danger', folder: 'schedules' },
  unreachable: { Icon: Unplug, tone: 'danger', folder: 'agents' },
  failed: { Icon: X, tone: 'danger', folder: 'runs' },
  approval: { Icon: Hand, tone: 'warning', folder: 'runs' },
  awaiting: { Icon: UserRound, tone: 'warning', folder: 'runs' },
  outlasting: { Icon: Hourglass, tone: 'warning', folder: 'runs' },
  budget: { Icon: Gauge, tone: 'warning', folder: 'agents' },
}

export function Needs({ needs }: { needs: Need[] }): ReactNode {
  const t = useTranslations('overview')
  return (
    <Section id="needs" title={t('needs.title')}>
      <div className={cn(CARD_STYLE, 'divide-y')}>
        {needs.map((need) => (
          <NeedGroup key={need.kind} need={need} />
        ))}
      </div>
    </Section>
  )
}

function NeedGroup({ need: { kind, count, items } }: { need: Need }): ReactNode {
  const t = useTranslations('overview.needs')
  const format = useFormatter()
  const base = `/w/${useWorkspace()}`
  const { Icon, tone, folder } = KINDS[kind]
  const title = t(`kinds.${kind}`)
  return (
    <div className="px-4 pt-3 pb-1.5 text-sm">
      <div className="flex items-start gap-2">
        <Icon className={cn('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
        <h3 className="min-w-0 flex-1 font-medium">
          {title}{' '}
          <Badge tone={tone} className="ml-1">
            {format.number(count)}
          </Badge>
        </h3>
        {count > items.length && (
          <TextLink href={`${base}/${NEED_LISTS[kind]}`} className="-my-0.5 shrink-0 py-0.5">
            {t('all')}
            <span className="sr-only">: {title}</span>
          </TextLink>
        )}
      </div>
      <ul aria-label={title} className="mt-1 -mr-2 ml-4">
        {items.map(({ id, name, message, at }) => (
          <li key={id}>
            <Link
              href={`${base}/${folder}/${encodeURIComponent(id)}`}
              className="block rounded-md px-2 py-1.5 hover:bg-canvas"
            >
              <span className="flex items-baseline justify-between gap-3">
                <span title={name} className="truncate">
                  {name}
                </span>
                {at && <Time value={at} format="relative" className="text-muted text-xs" />}
              </span>
              <span title={message} className="line-clamp-2 text-muted">
                {message}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </div>
  )
}
