import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textsOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import type { KeyView } from '@/lib/people/schemas'
import { ShownOnce } from './shown-once'

export function NewKey({ kind, whyNot }: Pick<KeyView, 'kind'> & { whyNot: string | null }): ReactNode {
  const t = useTranslations('settings.keys')
  const [secret, setSecret] = useState<string>()
  const create = useOperation('createKey')
  return (
    <>
      <FormDialog
        title={t(`${kind}.new`)}
        description={t(`${kind}.text`)}
        trigger={
          <Button variant={kind === 'api' ? 'primary' : 'secondary'} icon={<Plus />} disabledReason={whyNot}>
            {t(`${kind}.new`)}
          </Button>
        }
        submitLabel={t('create')}
        action={create}
        toInput={(data) => ({ kind, ...textsOf(data, ['name']) })}
        onDone={({ key }) => setSecret(key)}
      >
        <Field name="name" label={t('name')} hint={t('nameHint')}>
          <Input required autoComplete="off" />
        </Field>
      </FormDialog>
      {secret && (
        <ShownOnce
          title={t(`${kind}.label`)}
          description={t(`${kind}.use`)}
          secret={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
    </>
  )
}
