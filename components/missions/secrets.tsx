'use client'

import { Pencil, Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { Confirm, FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input, Textarea } from '@/components/ui/input'
import { Time } from '@/components/ui/time'
import type { SecretList } from '@/lib/subjects/secrets/schemas'

export function Secrets({ missionId: id, list }: { missionId: string; list: SecretList }): ReactNode {
  const t = useTranslations()
  const set = useOperation('setSecret', { success: t('secrets.saved') })
  const remove = useOperation('deleteSecret', { success: t('secrets.deleted') })
  const { items, blocked } = list
  const iconButton = { variant: 'ghost', size: 'sm', disabledReason: blocked.edit } as const
  return (
    <Section
      title={t('secrets.title')}
      actions={
        <FormDialog
          title={t('secrets.add')}
          description={t('secrets.text')}
          trigger={
            <Button size="sm" icon={<Plus />} disabledReason={blocked.edit}>
              {t('secrets.add')}
            </Button>
          }
          submitLabel={t('ui.save')}
          action={set}
          toInput={(data) => ({ id, name: textOf(data, 'name'), value: textOf(data, 'value') })}
        >
          <NameField taken={items.map(({ name }) => name)} />
          <ValueField />
        </FormDialog>
      }
    >
      <Card className="p-0">
        {items.length === 0 && <p className="px-4 py-3 text-muted text-sm">{t('secrets.empty')}</p>}
        <ul className="divide-y text-sm empty:hidden">
          {items.map(({ name, placeholder, setAt, setBy }) => (
            <li key={name} className="flex items-center gap-1 py-2 pr-2.5 pl-4">
              <div className="min-w-0 flex-1">
                <code className="wrap-anywhere select-all text-xs">{placeholder}</code>
                <div className="wrap-anywhere text-muted text-xs">
                  {t('secrets.setBy', { name: setBy })} · <Time value={setAt} />
                </div>
              </div>
              <FormDialog
                title={t('secrets.replaceTitle', { name })}
                description={t('secrets.replaceText')}
                trigger={<Button {...iconButton} icon={<Pencil />} aria-label={t('secrets.replaceTitle', { name })} />}
                submitLabel={t('secrets.replace')}
                action={set}
                toInput={(data) => ({ id, name, value: textOf(data, 'value') })}
              >
                <ValueField />
              </FormDialog>
              <Confirm
                danger
                title={t('secrets.deleteTitle', { name })}
                description={t('secrets.deleteText')}
                trigger={<Button {...iconButton} icon={<X />} aria-label={`${t('secrets.delete')} ${name}`} />}
                submitLabel={t('secrets.delete')}
                action={remove}
                input={{ id, name }}
              />
            </li>
          ))}
        </ul>
      </Card>
      {items.length > 0 && <p className="text-muted text-xs">{t('secrets.text')}</p>}
    </Section>
  )
}

function NameField({ taken }: { taken: string[] }): ReactNode {
  const t = useTranslations('secrets')
  const [name, setName] = useState('')
  return (
    <Field name="name" label={t('name')} hint={t(taken.includes(name.trim().toUpperCase()) ? 'nameTaken' : 'nameHint')}>
      <Input
        required
        autoComplete="off"
        spellCheck={false}
        className="font-mono uppercase"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
    </Field>
  )
}

/** A password field would drop the line breaks of a pasted key, and offer it to the browser's password manager. */
function ValueField(): ReactNode {
  const t = useTranslations('secrets')
  return (
    <Field name="value" label={t('value')} hint={t('valueHint')}>
      <Textarea required rows={3} autoComplete="off" autoCapitalize="off" spellCheck={false} className="font-mono" />
    </Field>
  )
}
