import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { HeldTools } from '@/components/approvals/held-tools'
import { ModelPicker } from '@/components/providers/model-picker'
import { ToolPicker } from '@/components/tool-servers/tool-picker'
import { Checkbox } from '@/components/ui/choice'
import { Disclosure } from '@/components/ui/disclosure'
import { Field } from '@/components/ui/field'
import { Input, Textarea } from '@/components/ui/input'
import { Select } from '@/components/ui/select'
import { REASONING_EFFORTS } from '@/lib/base/reasoning-efforts'
import type { AgentValuesProps } from './agent-values'

export function PromptField({ values, change, rows }: AgentValuesProps & { rows: number }): ReactNode {
  const t = useTranslations('agents')
  return (
    <Field label={t('prompt.systemPrompt')} name="systemPrompt" hint={t('fields.promptHint')}>
      <Textarea
        rows={rows}
        value={values.systemPrompt}
        onChange={(event) => change({ systemPrompt: event.target.value })}
      />
    </Field>
  )
}

/** Its children are further limits, which are folded away with its own. */
export function ModelFields({ values, change, children }: AgentValuesProps & { children?: ReactNode }): ReactNode {
  const t = useTranslations('agents')
  const { provider, model, fallback, reasoningEffort } = values
  return (
    <>
      <ModelPicker
        value={{ provider: provider ?? undefined, model: model ?? undefined }}
        onChange={(choice) => change({ provider: choice.provider ?? null, model: choice.model ?? null })}
      />
      <Disclosure summary={t('fields.more')}>
        <div className="flex flex-col gap-4">
          <Checkbox
            label={t('fields.useFallback')}
            checked={fallback !== null}
            onChange={() => change({ fallback: fallback ? null : { provider: provider ?? undefined, model: '' } })}
          />
          {fallback && (
            <ModelPicker
              prefix="fallback."
              value={fallback}
              onChange={(choice) => change({ fallback: { provider: choice.provider, model: choice.model ?? '' } })}
            />
          )}
          <div className="grid gap-x-3 gap-y-4 sm:grid-cols-3">
            <Field label={t('prompt.reasoningEffort')} name="reasoningEffort">
              <Select
                value={reasoningEffort ?? ''}
                onChange={(effort) => change({ reasoningEffort: effort || null })}
                options={[
                  { value: '' as const, label: t('fields.byDefault') },
                  ...REASONING_EFFORTS.map((value) => ({ value, label: t(`prompt.efforts.${value}`) })),
                ]}
              />
            </Field>
            {(['maxOutputTokens', 'maxSteps'] as const).map((name) => (
              <Field key={name} label={t(`prompt.${name}`)} name={name}>
                <Input
                  inputMode="numeric"
                  autoComplete="off"
                  placeholder={t('fields.byDefault')}
                  value={values[name]}
                  onChange={(event) => change({ [name]: event.target.value })}
                />
              </Field>
            ))}
          </div>
          {children}
        </div>
      </Disclosure>
    </>
  )
}

/** With `holdsRuns`, each run of the agent is approved beforehand, and its calls are not. */
export function ToolFields({ values, change, holdsRuns }: AgentValuesProps & { holdsRuns?: boolean }): ReactNode {
  const t = useTranslations('agents.fields')
  const { toolServers, tools, approvalRequired, askQuestions } = values
  const selection = { toolServers, tools: tools ?? undefined }
  return (
    <>
      <ToolPicker
        value={selection}
        required={approvalRequired}
        onChange={(chosen, required) =>
          change({ toolServers: chosen.toolServers, tools: chosen.tools ?? null, approvalRequired: required })
        }
      />
      {holdsRuns ? (
        <p className="text-muted text-sm">{t('holdsRuns')}</p>
      ) : (
        <HeldTools
          selection={selection}
          required={approvalRequired}
          onChange={(required) => change({ approvalRequired: required })}
        />
      )}
      <hr />
      <Checkbox
        label={t('askQuestions')}
        hint={t('askQuestionsHint')}
        checked={askQuestions === true}
        onChange={() => change({ askQuestions: askQuestions ? null : true })}
      />
    </>
  )
}
