'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { PriceOffer } from '@/components/caps/price-offer'
import { useRead } from '@/components/data/use-read'
import { Field } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { Select } from '@/components/ui/select'
import { DEFAULT_PROVIDER_ID } from '@/lib/base/provider-kinds'
import type { ModelChoice } from '@/lib/subjects/providers/connection'
import { ModelField } from './model-field'
import { AddProvider } from './provider-dialogs'

interface ModelPickerProps {
  /** With no provider, it is the server's default. */
  value: ModelChoice
  onChange(value: ModelChoice): void
  /** Put before the fields' names, such as `fallback.`, so that a refusal shows by the right one. */
  prefix?: string
}

/** Chooses a provider and one of its models. A provider can be added without leaving the form. */
export function ModelPicker({ value, onChange, prefix = '' }: ModelPickerProps): ReactNode {
  const t = useTranslations('providers')
  const { data: list } = useRead('listProviders', {})
  // The list is read again a moment after a provider is added.
  const [addedName, setAddedName] = useState<string>()
  const fromServer = list?.default && { ...list.default, id: DEFAULT_PROVIDER_ID }
  const chosen = value.provider ? list?.items.find(({ name }) => name === value.provider) : fromServer
  const isMissing = Boolean(list) && value.provider !== addedName
  return (
    <div className="flex flex-col gap-3">
      <div className="grid items-start gap-4 sm:grid-cols-2">
        <Field
          name={`${prefix}provider`}
          label={t('picker.provider')}
          hint={list?.items.length === 0 && !fromServer ? t('picker.none') : undefined}
        >
          <Select
            value={value.provider ?? ''}
            valueLabel={isMissing ? t('picker.missing', { name: value.provider ?? '' }) : undefined}
            onChange={(provider) => onChange({ provider: provider || undefined })}
            options={[
              { value: '', label: fromServer ? t('default') : t('picker.choose') },
              ...(list?.items ?? []).map(({ name }) => ({ value: name, label: name })),
            ]}
          />
        </Field>
        <ModelField
          name={`${prefix}model`}
          provider={chosen ?? undefined}
          value={value.model ?? ''}
          onChange={(model) => onChange({ provider: value.provider, model: model || undefined })}
          placeholder={value.provider || prefix ? undefined : fromServer?.model}
        />
      </div>
      {chosen && <PriceOffer provider={value.provider} model={value.model} />}
      {chosen?.ollama && <Notice tone="warning">{t('ollama')}</Notice>}
      <div>
        <AddProvider
          blocked={list?.blocked.add}
          onAdded={({ name }) => {
            setAddedName(name)
            onChange({ provider: name })
          }}
        />
      </div>
    </div>
  )
}
