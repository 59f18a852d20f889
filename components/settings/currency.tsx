'use client'

import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, use, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { CurrencyContext } from '@/components/ui/money'
import { Select } from '@/components/ui/select'
import { readAmount } from '@/lib/base/amount'
import { type Currency, DOLLARS } from '@/lib/base/currency'

interface Edit {
  currency: Currency | null
  base: { currency: Currency | null }
}

export function CurrencySettings({ whyNot }: { whyNot: string | null }): ReactNode {
  const t = useTranslations('usage.currency')
  const ui = useTranslations('ui')
  const workspace = useWorkspace()
  const currency = use(CurrencyContext)
  const save = useAction(
    async (edit: Edit) =>
      Number.isNaN(edit.currency?.rate)
        ? refuse('currency.rate', t('badRate'))
        : perform(workspace, 'updateWorkspace', edit),
    { success: t('saved') },
  )
  return (
    <Section title={t('title')} description={t('text')}>
      <Card className="flex flex-wrap items-center justify-between gap-4">
        <p className="min-w-0 flex-1 basis-64 text-sm">{currency ? t('note', { ...currency }) : t('dollars')}</p>
        <EditDialog
          subject={currency}
          title={t('change')}
          trigger={<Button disabledReason={whyNot}>{t('change')}</Button>}
          submitLabel={ui('save')}
          action={save}
          toInput={(data, opened) => ({ currency: readCurrency(data), base: { currency: opened } })}
        >
          {(opened) => <CurrencyFields opened={opened} />}
        </EditDialog>
      </Card>
    </Section>
  )
}

function readCurrency(data: FormData): Currency | null {
  const code = textOf(data, 'currency.code')
  return code === DOLLARS.code ? null : { code, rate: readAmount(textOf(data, 'currency.rate')) ?? Number.NaN }
}

function CurrencyFields({ opened }: { opened: Currency | null }): ReactNode {
  const t = useTranslations('usage.currency')
  const names = new Intl.DisplayNames(useLocale(), { type: 'currency' })
  const [code, setCode] = useState(opened?.code ?? DOLLARS.code)
  return (
    <>
      <Field name="currency.code" label={t('code')}>
        <Select
          value={code}
          onChange={setCode}
          options={Intl.supportedValuesOf('currency').map((value) => ({
            value,
            label: `${value} · ${names.of(value)}`,
          }))}
        />
      </Field>
      {code !== DOLLARS.code && (
        // The key drops a rate that was typed for another currency.
        <Field key={code} name="currency.rate" label={t('rate', { code })} hint={t('rateHint')}>
          <Input
            required
            inputMode="decimal"
            autoComplete="off"
            defaultValue={code === opened?.code ? opened.rate : ''}
          />
        </Field>
      )}
    </>
  )
}
