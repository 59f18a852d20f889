import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { PromptField } from '@/components/agents/agent-fields'
import type { AgentValuesProps } from '@/components/agents/agent-values'
import type { DraftProps } from '@/components/editor/draft'
import { Checkbox } from '@/components/ui/choice'
import { Disclosure } from '@/components/ui/disclosure'
import { Field } from '@/components/ui/field'
import { Input, Textarea } from '@/components/ui/input'
import type { AgentDraft, DraftStore } from './stored-draft'

interface TaskFieldsProps extends Pick<DraftStore, 'change'> {
  draft: AgentDraft
  agent: AgentValuesProps
  schedule: DraftProps
}

export function TaskFields({ draft, change, agent, schedule }: TaskFieldsProps): ReactNode {
  const t = useTranslations('agents')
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
        <Textarea
          rows={6}
          placeholder={t('flow.task.placeholder')}
          value={draft.taskPrompt}
          onChange={({ target }) => change(() => ({ taskPrompt: target.value }))}
        />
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
