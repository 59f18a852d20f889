import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { v4 as newId } from 'uuid'
import { NEW_VALUES } from '@/components/agents/agent-values'
import { useRead } from '@/components/data/use-read'
import { NEW_DRAFT } from '@/components/editor/draft'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Skeleton } from '@/components/ui/skeleton'
import { fromSentence } from './from-sentence'
import { SentenceForm } from './sentence-form'
import type { AgentDraft } from './stored-draft'
import { TASK_PLACEHOLDERS, TEMPLATES, type TemplateName } from './templates'

export function TemplatePicker({ onPick }: { onPick(draft: AgentDraft): void }): ReactNode {
  const t = useTranslations('agents.templates')
  const { data: providers, isPending } = useRead('listProviders', { limit: 1 })
  const provider = providers?.default ? null : (providers?.items[0]?.name ?? null)

  function draftFrom(template: TemplateName): AgentDraft {
    const isBlank = template === 'blank'
    return {
      id: newId(),
      template,
      name: isBlank ? '' : t(`${template}.name`),
      taskPrompt: isBlank ? '' : t(`${template}.task`, TASK_PLACEHOLDERS),
      values: { ...NEW_VALUES, provider, systemPrompt: t('systemPrompt') },
      scheduled: true,
      schedule: { ...NEW_DRAFT, ...TEMPLATES[template].schedule },
      runId: null,
    }
  }

  function describe(sentence: string): void {
    const { name, taskPrompt, cron, emails } = fromSentence(sentence)
    const { schedule, ...blank } = draftFrom('blank')
    onPick({
      ...blank,
      name,
      taskPrompt,
      timingUnread: !cron,
      schedule: { ...schedule, cron: cron ?? schedule.cron, deliver: { ...schedule.deliver, emails } },
    })
  }

  // A draft that began before the providers were read would have none chosen.
  if (isPending) return <Skeleton className="h-72 max-w-5xl" />
  return (
    <Section title={t('title')} className="max-w-5xl">
      <SentenceForm onDescribe={describe} />
      <p className="mt-3 font-medium text-sm">{t('orTemplate')}</p>
      <div className="grid gap-3 sm:grid-cols-2">
        {(Object.keys(TEMPLATES) as TemplateName[]).map((name) => {
          const { Icon } = TEMPLATES[name]
          return (
            <button
              key={name}
              type="button"
              onClick={() => onPick(draftFrom(name))}
              className={cn(
                CARD_STYLE,
                'flex items-start gap-3.5 p-4 text-left hover:border-accent',
                name === 'blank' && 'border-line-strong border-dashed bg-transparent sm:col-span-2',
              )}
            >
              <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
                <Icon className="size-4.5" />
              </span>
              <span className="min-w-0">
                <span className="block font-medium">{t(`${name}.name`)}</span>
                <span className="block text-muted text-sm">{t(`${name}.text`)}</span>
              </span>
            </button>
          )
        })}
      </div>
    </Section>
  )
}
