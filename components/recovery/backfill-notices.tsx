'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/base/time'
import type { Backfill } from '@/lib/workflows/execution/recovery/schemas'

const EVERY_MS = 5 * SECOND

/** The progress of each unfinished backfill. */
export function BackfillNotices({ scheduleId }: { scheduleId?: string }): ReactNode {
  const { data } = useRead('listBackfills', { scheduleId }, { everyMs: EVERY_MS })
  return data?.items.map((backfill) => <BackfillNotice key={backfill.id} backfill={backfill} />)
}

function BackfillNotice({ backfill }: { backfill: Backfill }): ReactNode {
  const t = useTranslations('recovery.backfill')
  const { id, jobs, scheduleNames, requestedBy, succeeded, unsuccessful, running, waiting, blocked } = backfill
  const cancel = useOperation('cancelBackfill', { success: t('cancel.done') })
  return (
    <Notice
      title={t('progress.title', { count: jobs, schedules: scheduleNames.length, name: scheduleNames[0] ?? '' })}
      action={
        <Confirm
          danger
          title={t('cancel.title')}
          description={t('cancel.text')}
          trigger={
            <Button size="sm" disabledReason={blocked.cancel}>
              {t('cancel.open')}
            </Button>
          }
          submitLabel={t('cancel.open')}
          action={cancel}
          input={{ id }}
        />
      }
    >
      {t('progress.counts', { succeeded, unsuccessful, running, waiting, by: requestedBy ?? '' })}
    </Notice>
  )
}
