'use client'

import { Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'

export function RenameWorkspace({ name, whyNot }: { name: string; whyNot: string | null }): ReactNode {
  const t = useTranslations()
  const save = useOperation('updateWorkspace', { success: t('settings.rename.saved') })
  return (
    <EditDialog
      subject={name}
      title={t('settings.rename.title')}
      description={t('settings.rename.text')}
      trigger={
        <Button icon={<Pencil />} disabledReason={whyNot}>
          {t('settings.rename.open')}
        </Button>
      }
      submitLabel={t('ui.save')}
      action={save}
      toInput={(data, opened) => ({ name: textOf(data, 'name'), base: { name: opened } })}
    >
      {(opened) => (
        <Field name="name" label={t('signIn.newWorkspace.name')}>
          <Input required autoComplete="off" defaultValue={opened} />
        </Field>
      )}
    </EditDialog>
  )
}
