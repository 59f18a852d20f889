import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Field } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'

interface NoteFieldProps {
  value: string
  hint: string
  onChange(value: string): void
}

export function NoteField({ value, hint, onChange }: NoteFieldProps): ReactNode {
  const t = useTranslations('approvals')
  return (
    <Field label={t('note')} name="note" hint={hint} optional>
      <Textarea rows={1} value={value} onChange={(event) => onChange(event.target.value)} />
    </Field>
  )
}
