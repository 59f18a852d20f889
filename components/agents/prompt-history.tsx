'use client'

import { Undo2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { CopyBlock } from '@/components/ui/copy-block'
import { Dialog } from '@/components/ui/dialog'
import { Diff } from '@/components/ui/diff'
import { Disclosure } from '@/components/ui/disclosure'
import { Form } from '@/components/ui/form'
import { Notice } from '@/components/ui/notice'
import { Pager } from '@/components/ui/pager'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import type { DefinitionView } from '@/lib/subjects/agents/definition'
import type { PromptVersionSummary } from '@/lib/subjects/agents/prompt-versions'
import type { AgentView } from '@/lib/subjects/agents/schemas'

interface Subject {
  agent: AgentView
  definition: DefinitionView
}

export function PromptHistory({ versions, ...subject }: Subject & { versions: Page<PromptVersionSummary> }): ReactNode {
  const t = useTranslations('agents.versions')
  const [opened, setOpened] = useState<number>()
  return (
    <Section id="versions" title={t('title')}>
      <Card className="py-1">
        <ol className="divide-y text-sm">
          {versions.items.map(({ version, createdAt, authorName, via }) => (
            <li key={version} className="flex items-center gap-3 py-2">
              <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-0.5">
                <span className="font-medium">{t('version', { version })}</span>
                {version === subject.definition.promptVersion && <Badge tone="success">{t('current')}</Badge>}
                <span className="min-w-0 text-muted">
                  <Time value={createdAt} />
                  {authorName && ` · ${t('author', { name: authorName, via: via ?? '' })}`}
                </span>
              </div>
              <Button size="sm" aria-label={t('showVersion', { version })} onClick={() => setOpened(version)}>
                {t('show')}
              </Button>
            </li>
          ))}
        </ol>
      </Card>
      <Pager nextCursor={versions.nextCursor} />
      {opened && <VersionDialog {...subject} version={opened} onClose={() => setOpened(undefined)} />}
    </Section>
  )
}

function VersionDialog(props: Subject & { version: number; onClose(): void }): ReactNode {
  const { agent, definition, version, onClose } = props
  const t = useTranslations('agents.versions')
  const ui = useTranslations('ui')
  const { name } = agent
  const shown = useRead('getPromptVersion', { name, version })
  const previous = useRead('getPromptVersion', { name, version: version - 1 }, { enabled: version > 1 })
  const restore = useOperation('updateAgent', { success: t('restored', { version }) })
  const text = shown.data?.systemPrompt
  const error = shown.error ?? previous.error
  return (
    <Dialog open wide onOpenChange={onClose} title={t('version', { version })}>
      {error && <Notice tone="danger">{error.message || ui('noAnswer')}</Notice>}
      {!text && !error && <Skeleton className="h-32" />}
      {text && previous.data && (
        <Disclosure defaultOpen summary={t('since', { version: version - 1 })}>
          <Diff label={t('since', { version: version - 1 })} before={previous.data.systemPrompt} after={text} />
        </Disclosure>
      )}
      {text && (
        <Disclosure defaultOpen={version === 1} summary={t('text')}>
          <CopyBlock label={t('text')} text={text} />
        </Disclosure>
      )}
      {text && text !== definition.systemPrompt && (
        <Form
          action={restore}
          toInput={() => ({ name, systemPrompt: text, base: { systemPrompt: definition.systemPrompt } })}
          onDone={onClose}
          footer={
            <Button
              type="submit"
              variant="primary"
              className="ml-auto"
              icon={<Undo2 />}
              pending={restore.pending}
              disabledReason={agent.can.edit.whyNot}
            >
              {t('restore')}
            </Button>
          }
        >
          <Disclosure defaultOpen={version === 1} summary={t('ifRestored')}>
            <Diff label={t('ifRestored')} before={definition.systemPrompt} after={text} />
          </Disclosure>
        </Form>
      )}
    </Dialog>
  )
}
