'use client'

import { Copy, Download } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, type RefObject, useRef } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { Markdown } from '@/components/ui/markdown'
import { Notice } from '@/components/ui/notice'
import { useCopy } from '@/components/ui/use-copy'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { shownState } from '@/lib/subjects/runs/shown-state'
import { isFailure, isUnderWay } from '@/lib/subjects/runs/states'
import { runName } from './figures'
import { BlockerLink } from './run-link'

/** What the run made, or is writing, or else why there is no result. */
export function RunResult({ run }: { run: RunDetail }): ReactNode {
  const t = useTranslations('runs')
  const states = useTranslations('ui.runState')
  const card = useRef<HTMLDivElement>(null)
  const { state, result, draft, message, nothingNew } = run
  const text = result ?? draft
  const underWay = isUnderWay(state)
  const showsCause = state !== 'succeeded' && (message !== null || !underWay)
  const noText = nothingNew ? 'nothingNewText' : underWay ? 'working' : 'none'
  return (
    <Section
      title={t('run.result')}
      actions={
        <>
          {draft && <Badge tone="info">{t('result.writing')}</Badge>}
          {nothingNew && <Badge>{t('result.nothingNew')}</Badge>}
          {result && (
            <TakeAway text={result} shownIn={card} fileName={`${runName(run)} ${run.dueAt.slice(0, 10)}.md`} />
          )}
        </>
      }
    >
      {showsCause && (
        <Notice tone={isFailure(state) ? 'danger' : 'neutral'} title={states(shownState(run))}>
          <p className="wrap-anywhere whitespace-pre-wrap">{message}</p>
          <BlockerLink run={run} />
        </Notice>
      )}
      {text && (
        <Card ref={card} aria-busy={underWay}>
          <Markdown text={text} />
        </Card>
      )}
      {!text && !showsCause && <Card className="text-muted text-sm">{message ?? t(`result.${noText}`)}</Card>}
    </Section>
  )
}

interface TakeAwayProps {
  text: string
  shownIn: RefObject<HTMLElement | null>
  fileName: string
}

function TakeAway({ text, shownIn, fileName }: TakeAwayProps): ReactNode {
  const t = useTranslations('runs.result')
  const copy = useCopy(text, shownIn)

  function download(): void {
    const href = URL.createObjectURL(new Blob([text], { type: 'text/markdown' }))
    Object.assign(document.createElement('a'), { href, download: fileName }).click()
    URL.revokeObjectURL(href)
  }

  return (
    <>
      <Button size="sm" icon={<Copy />} onClick={copy}>
        {t('copy')}
      </Button>
      <Button size="sm" icon={<Download />} onClick={download}>
        {t('download')}
      </Button>
    </>
  )
}
