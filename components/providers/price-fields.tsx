import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Field, FieldGroup } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import type { Prices } from '@/lib/subjects/providers/schemas'

const AMOUNTS = ['input', 'output', 'cachedInput', 'cacheWrite'] as const

/** Amounts are sent as they were typed, for the server to read or refuse. */
export function readPrices(data: FormData): Prices {
  const cell = (column: string, row: number): string => String(data.getAll(`price.${column}`)[row]).trim()
  const rows = data.getAll('price.model').map((_, row) => {
    const amounts = AMOUNTS.map((amount) => [amount, cell(amount, row)])
    return [cell('model', row), Object.fromEntries(amounts.filter(([, value]) => value !== ''))]
  })
  return Object.fromEntries(rows.filter(([model, price]) => model || Object.keys(price).length > 0))
}

export function PriceFields({ prices }: { prices: Prices }): ReactNode {
  const t = useTranslations('providers.prices')
  const stored = Object.entries(prices)
  const [rows, setRows] = useState(stored.map((_, row) => row))
  const [nextRow, setNextRow] = useState(stored.length)

  function addRow(): void {
    setRows([...rows, nextRow])
    setNextRow(nextRow + 1)
  }

  return (
    <FieldGroup name="prices" label={t('title')} hint={t('hint')}>
      {rows.map((row) => (
        <div key={row} className="grid grid-cols-[1fr_1fr_1fr_1fr_auto] items-end gap-2">
          <PriceCell column="model" value={stored[row]?.[0]} className="col-span-5" />
          {AMOUNTS.map((amount) => (
            <PriceCell key={amount} column={amount} value={stored[row]?.[1][amount]} />
          ))}
          <Button
            variant="ghost"
            icon={<X />}
            aria-label={t('remove')}
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Button size="sm" icon={<Plus />} className="self-start" onClick={addRow}>
        {t('add')}
      </Button>
    </FieldGroup>
  )
}

interface PriceCellProps {
  column: 'model' | (typeof AMOUNTS)[number]
  value?: string | number
  className?: string
}

function PriceCell({ column, value, className }: PriceCellProps): ReactNode {
  const t = useTranslations('providers.prices')
  return (
    <Field name={`price.${column}`} label={t(column)} className={className}>
      <Input defaultValue={value} inputMode={column === 'model' ? 'text' : 'decimal'} autoComplete="off" />
    </Field>
  )
}
