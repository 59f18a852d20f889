'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Card } from '@/components/ui/card'
import { TextLink } from '@/components/ui/link'
import { RunStateBadge } from '@/components/ui/state-badge'
import { SECOND } from '@/lib/base/time'
import type { StartResult } from '@/lib/subjects/runs/schemas'

/** Follows a trial run in place. Its page opens in another tab, so that the editor stays as it is. */
export function Trial({ started }: { started: StartResult }): ReactNode {
  const t = useTranslations('editor.trial')
  const workspace = useWorkspace()
  const { data: run } = useRead('getRun', { id: started.runId }, { everyMs: 2 * SECOND })
  return (
    <Card role="status" className="flex flex-col gap-1 py-3 text-sm">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <span className="font-medium">{t('title')}</span>
        {run && <RunStateBadge state={run.state} reason={run.reason} />}
        {typeof run?.tokens === 'number' && <span className="text-muted">{t('tokens', { count: run.tokens })}</span>}
        <TextLink href={`/w/${workspace}/runs/${started.runId}`} target="_blank" className="ml-auto">
          {t('open')}
        </TextLink>
      </div>
      <p className="line-clamp-4 whitespace-pre-line text-muted empty:hidden">
        {run ? (run.message ?? run.result) : started.message}
      </p>
    </Card>
  )
}
