'use client'

import { Check, CircleAlert, CircleCheck, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { useViewer } from '@/components/frame/viewer'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Duration } from '@/components/ui/duration'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import { TONE_SOFT, TONE_TEXT } from '@/components/ui/tone'
import type { Status } from '@/lib/workflows/reports/schemas'

/** How Studio is doing now. The children go between the verdict and the details. */
export function StatusBoard({ initial, children }: { initial: Status; children: ReactNode }): ReactNode {
  const t = useTranslations('status')
  const { healthy, heartbeatAt, lagMs, database, nodes, freeze } = useLive('getStatus', {}, initial)
  const Icon = healthy ? CircleCheck : CircleAlert
  const tone = healthy ? 'success' : 'danger'
  return (
    <>
      <Card className="flex flex-wrap items-center gap-x-10 gap-y-4">
        <div className="flex min-w-0 flex-1 basis-72 items-center gap-3">
          <span
            className={cn('grid size-10 shrink-0 place-items-center rounded-full', TONE_SOFT[tone], TONE_TEXT[tone])}
          >
            <Icon className="size-5" />
          </span>
          <div className="min-w-0">
            <p role="status" className="font-semibold text-lg">
              {t(healthy ? 'healthy' : 'stalled')}
            </p>
            <p className="text-muted text-sm">{t(healthy ? 'healthyText' : 'stalledText')}</p>
          </div>
        </div>
        <dl className="flex flex-wrap gap-x-8 gap-y-2 text-sm [&_dd]:font-medium [&_dt]:text-muted">
          <div>
            <dt>{t('heartbeat')}</dt>
            <dd>{heartbeatAt ? <Time value={heartbeatAt} seconds /> : t('never')}</dd>
          </div>
          <div>
            <dt>{t('lag')}</dt>
            <dd>{lagMs > 0 ? <Duration ms={lagMs} /> : t('noLag')}</dd>
          </div>
          <div>
            <dt>{t('storage')}</dt>
            <dd>{t(`database.${database}`)}</dd>
          </div>
        </dl>
      </Card>
      {children}
      <Freeze freeze={freeze} />
      <Section title={t('nodes')} description={t('nodesNote')}>
        <Nodes nodes={nodes} />
      </Section>
    </>
  )
}

function Nodes({ nodes }: Pick<Status, 'nodes'>): ReactNode {
  const t = useTranslations('status')
  const columns: Column<Status['nodes'][number]>[] = [
    {
      header: t('host'),
      cell: ({ host, id }) => (
        <>
          <span className="font-medium">{host}</span>
          <CellNote>{id}</CellNote>
        </>
      ),
    },
    {
      header: t('state'),
      width: 'w-64',
      cell({ alive, stalled }) {
        const state = !alive ? 'gone' : stalled.length > 0 ? 'stalled' : 'alive'
        return (
          <>
            <Badge tone={state === 'alive' ? 'success' : 'danger'} icon={state === 'alive' ? <Check /> : <X />}>
              {t(state)}
            </Badge>
            {state === 'stalled' && (
              // The names are not translated, so that they match the log and /api/health.
              <CellNote wrap>{t.rich('stalledWork', { names: () => <code>{stalled.join(', ')}</code> })}</CellNote>
            )}
          </>
        )
      },
    },
    { header: t('startedAt'), width: 'w-48', cell: ({ startedAt }) => <Time value={startedAt} /> },
    { header: t('heartbeat'), width: 'w-52', cell: ({ heartbeatAt }) => <Time value={heartbeatAt} seconds /> },
  ]
  return <Table label={t('nodes')} columns={columns} rows={nodes} rowKey={({ id }) => id} />
}

function Freeze({ freeze }: Pick<Status, 'freeze'>): ReactNode {
  const t = useTranslations('status.freeze')
  const workspace = useWorkspace()
  const manage = useViewer().role === 'admin' && (
    <ButtonLink size="sm" href={`/w/${workspace}/settings/workspace`}>
      {t('manage')}
    </ButtonLink>
  )
  return (
    <Section title={t('title')} actions={manage}>
      <Card className="text-sm">
        {freeze ? (
          <DescriptionList>
            <Description term={t('since')}>
              <Time value={freeze.at} />
            </Description>
            <Description term={t('until')}>
              {freeze.until ? <Time value={freeze.until} zone={freeze.untilZone} /> : t('open')}
            </Description>
            {freeze.by && <Description term={t('by')}>{freeze.by}</Description>}
            {freeze.note && <Description term={t('note')}>{freeze.note}</Description>}
          </DescriptionList>
        ) : (
          t('none')
        )}
      </Card>
    </Section>
  )
}
