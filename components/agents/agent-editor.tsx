'use client'

import { pick } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useKeptDraft } from '@/components/data/use-kept-draft'
import { useWorkspace } from '@/components/data/use-workspace'
import { CancelLink, KeptNotice } from '@/components/editor/keeping'
import { DurationInput } from '@/components/editor/number-inputs'
import { Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Form } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import type { Result } from '@/lib/base/result'
import type { InputOf } from '@/lib/server/runtime'
import type { DefinitionView } from '@/lib/subjects/agents/definition'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { ModelFields, PromptField, ToolFields } from './agent-fields'
import { type AgentValues, fieldsOf, findUnreadableNumber, valuesOf } from './agent-values'
import { FormStep } from './form-step'

interface AgentEditorProps {
  agent: AgentView
  definition: DefinitionView
  /** Given to make a new agent from this one, in place of editing it. */
  copyName?: string
}

interface About {
  displayName: string
  description: string
  timeoutSeconds: number | null
}

export function AgentEditor({ agent, definition, copyName }: AgentEditorProps): ReactNode {
  const t = useTranslations('agents')
  const workspace = useWorkspace()
  const stored = {
    about: pick(agent, ['displayName', 'description', 'timeoutSeconds']) as About,
    values: valuesOf(definition, agent.approval),
  }
  const kept = useKeptDraft({
    // Kept with the changes, so that a later save is merged with what others have changed since.
    base: { ...stored.about, ...fieldsOf(stored.values), approval: agent.approval },
    about: { ...stored.about, displayName: copyName ?? agent.displayName },
    values: stored.values,
  })
  const { about, values } = kept.draft
  const { approval } = kept.draft.base
  const holdsRuns = approval.mode === 'all'
  const changeAbout = (changes: Partial<About>): void => kept.change((old) => ({ about: { ...old.about, ...changes } }))
  const fieldProps = {
    values,
    change: (changes: Partial<AgentValues>) => kept.change((old) => ({ values: { ...old.values, ...changes } })),
  }
  const nameField = copyName ? 'name' : 'displayName'
  const pathOf = ({ name }: AgentView): string => `/w/${workspace}/agents/${encodeURIComponent(name)}`

  async function store({ base }: Pick<InputOf<'updateAgent'>, 'base'>): Promise<Result<AgentView>> {
    const { approval: held, ...defined } = fieldsOf(values)
    const fields = { ...about, ...defined, approval: { ...approval, ...(!holdsRuns && held) } }
    if (!about.displayName.trim()) return refuse(nameField, t('fields.nameMissing'))
    const unreadable = findUnreadableNumber(fields)
    if (unreadable) return refuse(unreadable, t('guards.notANumber'))
    if (!copyName) return perform(workspace, 'updateAgent', { ...fields, name: agent.name, base })
    const guards = { limits: agent.ownLimits, permissions: agent.permissions }
    return perform(workspace, 'createAgent', { ...fields, ...guards, name: about.displayName })
  }

  const save = useAction(store, { success: t(copyName ? 'manage.copied' : 'manage.saved'), goTo: pathOf })
  return (
    <Form
      key={kept.formKey}
      action={save}
      className="max-w-5xl gap-6"
      toInput={() => ({ base: kept.draft.base })}
      onDone={kept.forget}
      footer={
        <>
          <Button type="submit" variant="primary" className="xl:ml-64" pending={save.pending}>
            {t(copyName ? 'manage.createCopy' : 'manage.save')}
          </Button>
          <CancelLink {...kept} href={pathOf(agent)} />
        </>
      }
    >
      <KeptNotice {...kept} />
      {definition.mcpServers.length > 0 && (
        <Notice tone="warning">{t('manage.serversNotCopied', { names: definition.mcpServers.join(', ') })}</Notice>
      )}
      <FormStep title={t('fields.agent')}>
        <Field label={t('fields.name')} name={nameField}>
          <Input
            autoComplete="off"
            value={about.displayName}
            onChange={(event) => changeAbout({ displayName: event.target.value })}
          />
        </Field>
        <Field label={t('fields.description')} name="description" optional>
          <Input
            autoComplete="off"
            value={about.description}
            onChange={(event) => changeAbout({ description: event.target.value })}
          />
        </Field>
        <PromptField {...fieldProps} rows={10} />
      </FormStep>
      <FormStep title={t('fields.model')} description={t('fields.modelText')}>
        <ModelFields {...fieldProps}>
          <Field label={t('facts.timeout')} name="timeoutSeconds">
            <DurationInput
              label={t('facts.timeout')}
              defaultValue={about.timeoutSeconds}
              onChange={(timeoutSeconds) => changeAbout({ timeoutSeconds })}
            />
          </Field>
        </ModelFields>
      </FormStep>
      <FormStep title={t('fields.tools')} description={t('fields.toolsText')}>
        <ToolFields {...fieldProps} holdsRuns={holdsRuns} />
      </FormStep>
    </Form>
  )
}
