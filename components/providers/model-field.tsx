import { uniq } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { Field } from '@/components/ui/field'
import { Select } from '@/components/ui/select'
import type { ProviderKind } from '@/lib/base/provider-kinds'

interface ModelFieldProps {
  name: string
  /** The provider whose models are suggested. */
  provider?: { id: string; kind: ProviderKind }
  value: string
  onChange(model: string): void
  placeholder?: string
  optional?: boolean
}

/** Any name can be typed, since not every provider lists all that it serves. */
export function ModelField({ name, provider, optional, value, placeholder, onChange }: ModelFieldProps): ReactNode {
  const t = useTranslations('providers.picker')
  const list = useRead('listProviderModels', { id: provider?.id ?? '' }, { enabled: Boolean(provider) })
  const models = provider && !list.isPlaceholderData ? list.data : undefined

  function hint(): string | undefined {
    if (!provider) return undefined
    if (models?.problem) return t('noList', { problem: models.problem })
    if (provider.kind === 'azure') return t('azureHint')
    return !models && list.isFetching ? t('loading') : t('hint', { count: models?.items.length ?? 0 })
  }

  return (
    <Field name={name} label={t('model')} hint={hint()} optional={optional}>
      <Select
        value={value}
        onChange={(model) => onChange(model)}
        placeholder={placeholder}
        loading={list.isFetching}
        emptyText={t('typeModel')}
        options={[
          ...(optional && value ? [{ value: '', label: placeholder ?? t('noModel') }] : []),
          ...uniq(models?.items.map(({ id }) => id) ?? []).map((id) => ({ value: id, label: id })),
        ]}
        otherOption={(typed) => ({ value: typed, label: typed })}
      />
    </Field>
  )
}
