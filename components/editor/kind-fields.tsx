'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { DateInput } from '@/components/ui/date-input'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { Select } from '@/components/ui/select'
import type { ErrorBody } from '@/lib/base/errors'
import { fromCron, type Preset, toCron } from '@/lib/cron/presets'
import type { Suggestion } from '@/lib/cron/suggest'
import type { SchedulePreview } from '@/lib/subjects/schedules/preview-schemas'
import type { DraftProps } from './draft'
import { PresetParts } from './preset-fields'
import { PRESET_KINDS, presetOfKind } from './presets'
import { chooseKind, takeSuggestion } from './timing-draft'

const OTHER_KINDS = ['every', 'at', 'after'] as const

export interface KindFieldsProps extends DraftProps {
  zone: string
  /** Why there is no preview. */
  problem?: ErrorBody & { suggestion?: Suggestion }
  /** The schedule that is being edited, which cannot follow itself. */
  scheduleId?: string
}

export function messageFor(field: string, problem: ErrorBody | undefined): string | null {
  return problem?.field === field ? problem.message : null
}

/** The choice of a timing, with the controls of the one that is chosen. Presets read and write the cron expression. */
export function KindFields(props: KindFieldsProps): ReactNode {
  const { draft, change, zone, problem } = props
  const t = useTranslations('editor.preset')
  const { kind, cron } = draft
  // An expression that is being written keeps its field, even while it happens to match a preset.
  const [writing, setWriting] = useState(false)
  const preset = kind === 'cron' && !writing ? fromCron(cron) : null
  const choices = [...PRESET_KINDS, ...OTHER_KINDS, 'custom' as const]

  function choose(choice: string): void {
    const other = OTHER_KINDS.find((each) => each === choice)
    setWriting(choice === 'custom')
    if (other) change(chooseKind(draft, other, zone, new Date()))
    else if (choice === 'custom') change({ kind: 'cron' })
    else change({ kind: 'cron', cron: toCron(presetOfKind(choice as Preset['kind'], cron)) })
  }

  const timeField = kind === 'at' ? 'at' : 'startsAt'
  return (
    <div className="flex flex-wrap gap-x-3 gap-y-4">
      <Field
        label={t('repeat')}
        className="w-full sm:w-64"
        {...(preset && { name: 'cron', error: messageFor('cron', problem) })}
      >
        <Select
          value={kind === 'cron' ? (preset?.kind ?? 'custom') : kind}
          onChange={choose}
          options={choices.map((value) => ({ value, label: t(`kinds.${value}`) }))}
        />
      </Field>
      {preset && <PresetParts preset={preset} onChange={(changed) => change({ cron: toCron(changed) })} />}
      {kind === 'cron' && !preset && (
        <CronField
          {...props}
          change={(changes) => {
            setWriting(true)
            change(changes)
          }}
        />
      )}
      {kind === 'every' && (
        <Field
          label={t('interval')}
          name="every"
          hint={t('intervalHint')}
          error={messageFor('every', problem)}
          className="min-w-40 flex-1"
        >
          <Input
            autoComplete="off"
            autoCapitalize="off"
            value={draft.every}
            onChange={(event) => change({ every: event.target.value })}
          />
        </Field>
      )}
      {(kind === 'every' || kind === 'at') && (
        <Field
          key={kind}
          label={t(`time.${kind}`)}
          name={timeField}
          error={messageFor(timeField, problem)}
          className="w-full sm:w-56"
        >
          <DateInput type="dateTime" defaultValue={draft.time} onChange={(time) => change({ time })} />
        </Field>
      )}
      {kind === 'after' && <UpstreamField {...props} />}
    </div>
  )
}

function CronField({ draft, change, problem }: KindFieldsProps): ReactNode {
  const t = useTranslations('editor.timing')
  return (
    <Field
      label={t('cron')}
      name="cron"
      hint={t('cronHint')}
      error={messageFor('cron', problem)}
      className="flex-1 basis-56"
    >
      <Input
        className="font-mono"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        value={draft.cron}
        onChange={(event) => change({ cron: event.target.value })}
      />
    </Field>
  )
}

function UpstreamField({ draft, change, scheduleId }: KindFieldsProps): ReactNode {
  const t = useTranslations('editor.preset')
  const [search, setSearch] = useState('')
  const { data, isFetching } = useRead('listSchedules', { search, limit: 20 })
  const others = data?.items.filter(({ id, state }) => id !== scheduleId && state !== 'ended') ?? []
  return (
    <Field label={t('upstream')} name="after" hint={t('upstreamHint')} className="min-w-56 flex-1">
      <Select
        options={others.map(({ id, name, agentDisplayName }) => ({ value: id, label: name, hint: agentDisplayName }))}
        value={draft.after}
        valueLabel={draft.after ? (draft.afterName ?? t('upstreamUnknown')) : undefined}
        loading={isFetching}
        onSearch={setSearch}
        onChange={(after, { label }) => change({ after, afterName: label })}
      />
    </Field>
  )
}

/** One click to the timing that a misleading expression probably meant. The refusal or the warning says why. */
export function SuggestionButton({
  draft,
  change,
  zone,
  problem,
  preview,
}: KindFieldsProps & { preview?: SchedulePreview }): ReactNode {
  const t = useTranslations('editor.timing')
  const suggestion = problem ? problem.suggestion : preview?.warnings.find((each) => each.suggestion)?.suggestion
  if (!suggestion || draft.kind !== 'cron') return null
  return (
    <Button
      size="sm"
      className="self-start"
      onClick={() => change(takeSuggestion(draft, suggestion, zone, new Date()))}
    >
      {'cron' in suggestion
        ? t('useCron', suggestion)
        : t('useInterval', { count: Number.parseInt(suggestion.every, 10), unit: suggestion.every.slice(-1) })}
    </Button>
  )
}
