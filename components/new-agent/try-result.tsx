import { Square } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { OpenRequests } from '@/components/approvals/open-requests'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { RunResult } from '@/components/runs/run-result'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { TextLink } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import { RunStateBadge } from '@/components/ui/state-badge'
import { SECOND } from '@/lib/base/time'
import { isFinal } from '@/lib/subjects/runs/states'

/** Follows a try in place, with its result as it is written. */
export function TryResult({ runId }: { runId: string }): ReactNode {
  const t = useTranslations('agents.flow.try')
  const ui = useTranslations('ui')
  const workspace = useWorkspace()
  const [ended, setEnded] = useState(false)
  const { data: run, error } = useRead('getRun', { id: runId }, { everyMs: !ended && SECOND / 2 })
  const stop = useOperation('stopRun')
  // Retention may have removed the run of an old draft.
  const isGone = error?.failure?.error.code === 'not_found'
  useEffect(() => setEnded(isGone || (run !== undefined && isFinal(run.state))), [run, isGone])
  if (isGone) return null
  if (!run) return error ? <Notice tone="warning">{ui('noAnswer')}</Notice> : <Skeleton className="h-24" />
  return (
    <div className="flex flex-col gap-3 border-t pt-3">
      <RunResult run={run} />
      {run.requests.length > 0 && (
        // The flow is a form, which cannot hold another.
        <Dialog
          wide
          title={t('answerTitle')}
          trigger={
            <Button variant="primary" className="self-start">
              {t('answer')}
            </Button>
          }
        >
          <OpenRequests run={run} />
        </Dialog>
      )}
      <div className="flex min-h-7 flex-wrap items-center gap-x-2.5 gap-y-1 text-sm">
        <span role="status">
          <RunStateBadge state={run.state} reason={run.reason} />
        </span>
        {typeof run.tokens === 'number' && <span className="text-muted">{t('tokens', { count: run.tokens })}</span>}
        {!isFinal(run.state) && (
          <Button size="sm" icon={<Square />} pending={stop.pending} onClick={() => stop.run({ id: runId })}>
            {t('stop')}
          </Button>
        )}
        <TextLink href={`/w/${workspace}/runs/${runId}`} className="ml-auto">
          {t('open')}
        </TextLink>
      </div>
    </div>
  )
}
