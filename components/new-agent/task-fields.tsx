import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { PromptField } from '@/components/agents/agent-fields'
import type { AgentValuesProps } from '@/components/agents/agent-values'
import type { DraftProps } from '@/components/editor/draft'
import { PlaceholderPreview, WithPlaceholders } from '@/components/start-form/placeholders'
import { Checkbox } from '@/components/ui/choice'
import { Disclosure } from '@/components/ui/disclosure'
import { Field } from '@/components/ui/field'
import { Input, Textarea } from '@/components/ui/input'
import type { AgentDraft, DraftStore } from './stored-draft'

interface TaskFieldsProps extends Pick<DraftStore, 'change'> {
  draft: AgentDraft
  agent: AgentValuesProps
  schedule: DraftProps
  zone: string
}

export function TaskFields({ draft, change, agent, schedule, zone }: TaskFieldsProps): ReactNode {
  const t = useTranslations('agents')
  const setTask = (taskPrompt: string): void => change(() => ({ taskPrompt }))
  return (
    <>
      <Field label={t('fields.name')} name="name">
        <Input
          autoComplete="off"
          value={draft.name}
          onChange={({ target }) => change(() => ({ name: target.value }))}
        />
      </Field>
      <Field label={t('flow.task.label')} name="input.taskPrompt">
        <PlaceholderPreview run={{ timezone: zone }} missionId={draft.mission?.id ?? null} agentKind="builtin">
          <WithPlaceholders value={draft.taskPrompt} onChange={setTask}>
            <Textarea
              rows={6}
              placeholder={t('flow.task.placeholder')}
              value={draft.taskPrompt}
              onChange={({ target }) => setTask(target.value)}
            />
          </WithPlaceholders>
        </PlaceholderPreview>
      </Field>
      {draft.scheduled && (
        <Checkbox
          label={t('flow.task.previous')}
          checked={schedule.draft.includePreviousResult}
          onChange={({ target }) => schedule.change({ includePreviousResult: target.checked })}
        />
      )}
      <Disclosure summary={t('flow.task.more')}>
        <PromptField {...agent} rows={5} />
      </Disclosure>
    </>
  )
}
