'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { useDebounced } from '@/components/ui/use-debounced'

const RATES = ['input', 'output', 'cachedInput'] as const

interface Choice {
  provider?: string | null
  model?: string | null
}

/** Says that a model has no price, and lets an admin give it one. It shows nothing for a model that has one. */
export function PriceOffer({ provider, model }: Choice): ReactNode {
  const t = useTranslations('providers.unpriced')
  // A name that is still being typed has no price either.
  const [asked, setAsked] = useState(model)
  const ask = useDebounced(setAsked)
  useEffect(() => void ask(model), [ask, model])
  const query = { provider: provider || undefined, model: asked?.trim() || undefined }
  const { data, isPlaceholderData } = useRead('getModelPrice', query)
  if (!data?.model || data.price || isPlaceholderData || asked !== model) return null
  const { providerId: id, blocked } = data
  return (
    <Notice action={id && <GivePrice id={id} model={data.model} blocked={blocked.edit} />}>
      {t('model', { model: data.model })} {!id && t('defaultProvider')}
    </Notice>
  )
}

function GivePrice({ id, model, blocked }: { id: string; model: string; blocked: string | null }): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateProvider', { success: t('providers.saved') })
  const priceOf = (data: FormData) => {
    const typed = (rate: (typeof RATES)[number]): string => textOf(data, `prices.${model}.${rate}`).trim()
    return { input: typed('input'), output: typed('output'), cachedInput: typed('cachedInput') || undefined }
  }
  return (
    <FormDialog
      title={t('providers.unpriced.title', { model })}
      description={t('providers.unpriced.text')}
      trigger={
        <Button size="sm" disabledReason={blocked}>
          {t('providers.unpriced.give')}
        </Button>
      }
      action={update}
      submitLabel={t('ui.save')}
      // Against an empty base, this price is added to those that the provider has.
      toInput={(data) => ({ id, prices: { [model]: priceOf(data) }, base: { prices: {} } })}
    >
      <div className="grid items-start gap-4 sm:grid-cols-3">
        {RATES.map((rate) => (
          <Field key={rate} name={`prices.${model}.${rate}`} label={t(`providers.prices.${rate}`)}>
            <Input inputMode="decimal" autoComplete="off" />
          </Field>
        ))}
      </div>
    </FormDialog>
  )
}

/** An offer for each unpriced model that an agent uses. */
export function PriceOffers(): ReactNode {
  const { data } = useRead('listUnpricedAgents', {})
  const used = new Map(data?.items.filter(({ model }) => model).map((each) => [`${each.provider} ${each.model}`, each]))
  return [...used].map(([key, { provider, model }]) => <PriceOffer key={key} provider={provider} model={model} />)
}
