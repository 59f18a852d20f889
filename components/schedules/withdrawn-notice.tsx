'use client'

import { Play } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useLive } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/core/time'
import type { OutputOf } from '@/lib/server/runtime'
import { BulkDialog } from './bulk-dialog'
import { MY_WITHDRAWN } from './filters'

/** Offers to resume, in one action, all of the viewer's schedules that a withdrawal paused. */
export function WithdrawnNotice({ initial }: { initial: OutputOf<'listSchedules'> }): ReactNode {
  const t = useTranslations('schedules.withdrawn')
  const { total } = useLive('listSchedules', { ...MY_WITHDRAWN, limit: 1 }, initial, 10 * SECOND)
  const [asking, setAsking] = useState(false)
  return (
    <>
      {total > 0 && (
        <Notice
          tone="warning"
          title={t('title', { count: total })}
          action={
            <Button icon={<Play />} onClick={() => setAsking(true)}>
              {t('resume', { count: total })}
            </Button>
          }
        >
          {t('text')}
        </Notice>
      )}
      {asking && <BulkDialog verb="resume" which={MY_WITHDRAWN} onClose={() => setAsking(false)} />}
    </>
  )
}
