import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { Field } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'

interface HeadersFieldProps {
  name: string
  label: string
  hint: string
  /** The names of the headers that are stored. Their values are never shown again. */
  storedNames: string | undefined
}

export function HeadersField({ name, label, hint, storedNames: names }: HeadersFieldProps): ReactNode {
  const t = useTranslations('toolServers.fields')
  return (
    <>
      <Field name={name} label={label} optional hint={names ? t('headersKept', { names }) : hint}>
        <Textarea
          rows={2}
          className="font-mono"
          placeholder="Authorization: Bearer …"
          autoComplete="off"
          spellCheck={false}
        />
      </Field>
      {names && <Checkbox name="removeHeaders" label={t('removeHeaders')} />}
    </>
  )
}
