'use client'

import { omit } from 'es-toolkit'
import { Pause, Play } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useLive } from '@/components/data/use-read'
import { useRoleLimits } from '@/components/frame/viewer'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { cn } from '@/components/ui/cn'
import { Pager } from '@/components/ui/pager'
import { SECOND } from '@/lib/base/time'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import { BulkDialog, type BulkRequest } from './bulk-dialog'
import { ScheduleTable } from './schedule-table'
import { NOTHING_SELECTED, readSelection, toggled } from './selection'

interface ScheduleListProps {
  query: InputOf<'listSchedules'>
  initial: OutputOf<'listSchedules'>
  empty: ReactNode
}

/** Give it a key that changes with the query, so that a selection never outlives the rows that it was made on. */
export function ScheduleList({ query, initial, empty }: ScheduleListProps): ReactNode {
  const t = useTranslations('schedules')
  const { items, total, nextCursor } = useLive('listSchedules', query, initial, 5 * SECOND)
  const readOnly = useRoleLimits().whyNotWrite
  const [selection, setSelection] = useState(NOTHING_SELECTED)
  const [request, setRequest] = useState<BulkRequest>()

  const shown = items.map(({ id }) => id)
  const { ticked, count } = readSelection(selection, shown, total)
  const wholePage = ticked.length === shown.length
  const chosen = selection.all
    ? { which: omit(query, ['cursor', 'limit', 'sort']), except: selection.ids }
    : { which: ticked }
  return (
    <div className="flex flex-col gap-2.5">
      {items.length > 0 && (
        <div className="sticky top-12 z-10 -my-1.5 flex min-h-10 flex-wrap items-center gap-x-3 gap-y-2 bg-surface py-1.5 sm:pl-4 lg:top-0">
          {!readOnly && (
            <Checkbox
              label={t(total > shown.length ? 'select.page' : 'select.every')}
              checked={wholePage}
              onChange={() =>
                setSelection(wholePage ? NOTHING_SELECTED : { all: selection.all, ids: selection.all ? [] : shown })
              }
            />
          )}
          <span role="status" className="text-muted text-sm">
            {count > 0 ? t('select.count', { count }) : t('total', { count: total })}
          </span>
          {wholePage && count < total && (
            <Button
              variant="ghost"
              size="sm"
              className="text-accent"
              onClick={() => setSelection({ all: true, ids: [] })}
            >
              {t('select.all', { count: total })}
            </Button>
          )}
          <div className={cn('ml-auto flex gap-2', count === 0 && 'max-sm:hidden')}>
            {(['pause', 'resume'] as const).map((verb) => (
              <Button
                key={verb}
                size="sm"
                icon={verb === 'pause' ? <Pause /> : <Play />}
                disabledReason={readOnly ?? (count > 0 ? null : t('select.first'))}
                onClick={() => setRequest({ verb, ...chosen })}
              >
                {t(`bulk.${verb}.open`)}
              </Button>
            ))}
          </div>
        </div>
      )}
      <ScheduleTable
        schedules={items}
        selection={readOnly ? undefined : { ids: ticked, toggle: (id) => setSelection(toggled(selection, id)) }}
        empty={empty}
      />
      <Pager nextCursor={nextCursor} />
      {request && (
        <BulkDialog {...request} onClose={() => setRequest(undefined)} onDone={() => setSelection(NOTHING_SELECTED)} />
      )}
    </div>
  )
}
