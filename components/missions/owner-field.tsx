import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Field, type FieldProps } from '@/components/ui/field'
import { Select } from '@/components/ui/select'
import { isReadOnly } from '@/lib/base/read-only'

/** Picks someone who can own a mission, which a viewer cannot. */
export function OwnerField({ except, ...field }: Omit<FieldProps, 'children'> & { except: string[] }): ReactNode {
  const [search, setSearch] = useState('')
  const [value, setValue] = useState<string | null>(null)
  const { data, isFetching } = useRead('listMembers', { search })
  const options = (data?.items ?? [])
    .filter(({ id, role }) => !isReadOnly(role) && !except.includes(id))
    .map(({ id, name, email }) => ({ value: id, label: name, hint: email }))
  return (
    <Field {...field}>
      <Select options={options} value={value} onChange={setValue} onSearch={setSearch} loading={isFetching} />
    </Field>
  )
}
