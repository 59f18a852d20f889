'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { DurationInput } from '@/components/editor/number-inputs'
import { Button, ButtonLink } from '@/components/ui/button'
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

export function AgentEditor({ copyName, ...initial }: AgentEditorProps): ReactNode {
  const t = useTranslations('agents')
  const ui = useTranslations('ui')
  const workspace = useWorkspace()
  // Held as they were on opening: adding a provider here reads the page again.
  const [{ agent, definition }] = useState(initial)
  const opened: About = {
    displayName: agent.displayName,
    description: agent.description,
    timeoutSeconds: agent.timeoutSeconds,
  }
  const [about, setAbout] = useState({ ...opened, displayName: copyName ?? opened.displayName })
  const [values, setValues] = useState(() => valuesOf(definition, agent.approval))
  const holdsRuns = agent.approval.mode === 'all'
  const fieldProps = { values, change: (changes: Partial<AgentValues>) => setValues((old) => ({ ...old, ...changes })) }
  const nameField = copyName ? 'name' : 'displayName'
  const pathOf = ({ name }: AgentView): string => `/w/${workspace}/agents/${encodeURIComponent(name)}`

  async function store({ base }: Pick<InputOf<'updateAgent'>, 'base'>): Promise<Result<AgentView>> {
    const { approval: held, ...defined } = fieldsOf(values)
    const fields = { ...about, ...defined, approval: { ...agent.approval, ...(!holdsRuns && held) } }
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
      action={save}
      className="max-w-5xl gap-6"
      toInput={() => ({
        base: { ...opened, ...fieldsOf(valuesOf(definition, agent.approval)), approval: agent.approval },
      })}
      footer={
        <>
          <Button type="submit" variant="primary" className="xl:ml-64" pending={save.pending}>
            {t(copyName ? 'manage.createCopy' : 'manage.save')}
          </Button>
          <ButtonLink variant="ghost" href={pathOf(agent)}>
            {ui('cancel')}
          </ButtonLink>
        </>
      }
    >
      {definition.mcpServers.length > 0 && (
        <Notice tone="warning">{t('manage.serversNotCopied', { names: definition.mcpServers.join(', ') })}</Notice>
      )}
      <FormStep title={t('fields.agent')}>
        <Field label={t('fields.name')} name={nameField}>
          <Input
            autoComplete="off"
            value={about.displayName}
            onChange={(event) => setAbout({ ...about, displayName: event.target.value })}
          />
        </Field>
        <Field label={t('fields.description')} name="description" optional>
          <Input
            autoComplete="off"
            value={about.description}
            onChange={(event) => setAbout({ ...about, description: event.target.value })}
          />
        </Field>
        <PromptField {...fieldProps} rows={10} />
      </FormStep>
      <FormStep title={t('fields.model')} description={t('fields.modelText')}>
        <ModelFields {...fieldProps}>
          <Field label={t('facts.timeout')} name="timeoutSeconds">
            <DurationInput
              label={t('facts.timeout')}
              defaultValue={opened.timeoutSeconds}
              onChange={(timeoutSeconds) => setAbout({ ...about, timeoutSeconds })}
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
