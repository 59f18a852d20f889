import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { useRead } from '@/components/data/use-read'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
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
export function ModelField({ name, provider, optional, onChange, ...input }: ModelFieldProps): ReactNode {
  const t = useTranslations('providers.picker')
  const listId = useId()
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
      <Input
        {...input}
        list={listId}
        onChange={({ target }) => onChange(target.value)}
        autoComplete="off"
        spellCheck={false}
      />
      <datalist id={listId}>
        {models?.items.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </Field>
  )
}
