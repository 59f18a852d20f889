import { uniq } from 'es-toolkit'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { readWholeNumber } from '@/components/editor/draft'
import { unsafeTools } from '@/components/tool-servers/selection'
import { RadioGroup } from '@/components/ui/choice'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { formatDuration } from '@/components/ui/format-duration'
import { Select } from '@/components/ui/select'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { HeldTools } from './held-tools'

type Approval = AgentView['approval']

const EXPIRIES_MS = [15 * MINUTE, HOUR, 4 * HOUR, DAY, 7 * DAY, 30 * DAY]
const ESCALATIONS_MS = [5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, DAY, 3 * DAY]

/** What these fields hold. What they have no control for at the moment goes back as it was read. */
export function approvalOf(data: FormData, opened: Approval): Approval {
  const seconds = (name: 'expirySeconds' | 'escalateAfterSeconds'): number | null =>
    data.has(`approval.${name}`) ? readWholeNumber(textOf(data, `approval.${name}`)) : opened[name]
  return {
    mode: textOf(data, 'approval.mode') as Approval['mode'],
    required: data.getAll('approval.required').map(String),
    expirySeconds: seconds('expirySeconds'),
    escalateAfterSeconds: seconds('escalateAfterSeconds'),
  }
}

export function ApprovalFields({ agent: { name, kind, approval } }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.guards')
  const isBuiltin = kind === 'builtin'
  const [mode, setMode] = useState(approval.mode)
  const [chosen, setChosen] = useState(approval.mode === 'selective' ? approval.required : null)
  const definition = useRead('getAgentDefinition', { name }, { enabled: isBuiltin }).data?.definition
  const servers = useRead('listToolServers', {}, { enabled: isBuiltin }).data?.items ?? []
  const selection = { toolServers: definition?.toolServers ?? [], tools: definition?.tools ?? undefined }
  const required = chosen ?? unsafeTools(selection, servers)
  const modes = isBuiltin ? (['none', 'selective', 'all'] as const) : (['none', 'all'] as const)
  return (
    <div className="flex flex-col gap-4">
      <RadioGroup<Approval['mode']>
        name="approval.mode"
        label={t('approval')}
        options={modes.map((value) => ({
          value,
          label: t(`approvalChoices.${value}`),
          hint: value !== 'none' && t(`approvalHints.${value}`),
        }))}
        value={mode}
        onChange={setMode}
      />
      {mode === 'selective' && (
        <>
          <HeldTools selection={selection} required={required} onChange={setChosen} />
          {required.map((entry) => (
            <input key={entry} type="hidden" name="approval.required" value={entry} />
          ))}
        </>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        {(isBuiltin || mode === 'all') && (
          <Field name="approval.expirySeconds" label={t('expiry')}>
            <Durations
              none={t(mode === 'all' ? 'defaultExpiry' : 'defaultRequestExpiry')}
              offeredMs={EXPIRIES_MS}
              seconds={approval.expirySeconds}
            />
          </Field>
        )}
        <Field name="approval.escalateAfterSeconds" label={t('escalation')} hint={t('escalationHint')}>
          <Durations none={t('never')} offeredMs={ESCALATIONS_MS} seconds={approval.escalateAfterSeconds} />
        </Field>
      </div>
    </div>
  )
}

function Durations(props: { none: string; offeredMs: number[]; seconds: number | null }): ReactNode {
  const { none, offeredMs, seconds } = props
  const locale = useLocale()
  const choices = uniq([...offeredMs.map((ms) => ms / SECOND), seconds ?? []].flat()).sort((a, b) => a - b)
  return (
    <Select
      defaultValue={String(seconds ?? '')}
      options={[
        { value: '', label: none },
        ...choices.map((choice) => ({ value: String(choice), label: formatDuration(choice * SECOND, locale) })),
      ]}
    />
  )
}
