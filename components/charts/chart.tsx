'use client'

import { ChartColumn, Table2 } from 'lucide-react'
import dynamic from 'next/dynamic'
import { useFormatter, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Skeleton } from '@/components/ui/skeleton'
import { useOtherZone } from '@/components/ui/time'
import { TONE_SOLID } from '@/components/ui/tone'
import { DAY } from '@/lib/base/time'
import { Legend, LegendItem } from './legend'
import type { PlotProps } from './types'

const Plot = dynamic(() => import('./plot'), { ssr: false, loading: () => <Skeleton className="h-full" /> })

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const DATE = { month: 'short', day: 'numeric' } as const
const UTC_STEPS = {
  day: { ...DATE, timeZone: 'UTC' },
  month: { year: 'numeric', month: 'short', timeZone: 'UTC' },
} as const

interface ChartProps extends Pick<PlotProps, 'kind' | 'series' | 'points' | 'decimals'> {
  title: string
  /** Set when each point is a whole day or month of UTC, which the reader's zone would misname. */
  utcStep?: keyof typeof UTC_STEPS
  formatValue?(value: number): string
  className?: string
}

/** Values over time, in a card. A button shows the same figures as a table. */
export function Chart({ title, className, formatValue, utcStep, ...data }: ChartProps): ReactNode {
  const t = useTranslations('runs.chart')
  const format = useFormatter()
  const ui = useTranslations('ui')
  const otherZone = useOtherZone()
  const [asTable, setAsTable] = useState(false)
  const { points, series } = data
  const spanMs = Date.parse(points.at(-1)?.at ?? '') - Date.parse(points[0]?.at ?? '')
  const tick = spanMs > 7 * DAY ? DATE : { ...(spanMs > DAY && DATE), ...CLOCK }
  const whole = utcStep && UTC_STEPS[utcStep]
  const zone = whole && otherZone(whole.timeZone)
  const plot: PlotProps = {
    ...data,
    formatValue: formatValue ?? ((value) => format.number(value)),
    formatTick: (at) => format.dateTime(new Date(at), whole ?? tick),
    formatTime: (at) => format.dateTime(new Date(at), whole ? { ...whole, year: 'numeric' } : { ...DATE, ...CLOCK }),
  }
  return (
    <figure aria-label={title} className={cn(CARD_STYLE, 'flex flex-col gap-2 px-4 pt-2.5 pb-3', className)}>
      <div className="flex items-center gap-2">
        <p className="min-w-0 flex-1 truncate font-medium text-sm">{title}</p>
        <Button
          variant="ghost"
          size="sm"
          icon={asTable ? <ChartColumn /> : <Table2 />}
          onClick={() => setAsTable(!asTable)}
          className="-mr-2"
        >
          {t(asTable ? 'showChart' : 'showTable')}
        </Button>
      </div>
      {asTable ? (
        <Figures title={title} {...plot} />
      ) : (
        <div role="img" aria-label={t('alternative', { title })} className="h-40 [&_*]:outline-none">
          <Plot {...plot} />
        </div>
      )}
      <div className="flex flex-wrap justify-between gap-x-4 gap-y-1 text-muted text-xs">
        <Legend>
          {series.map(({ key, label, tone }) => (
            <LegendItem key={key} swatch={TONE_SOLID[tone]}>
              {label}
            </LegendItem>
          ))}
        </Legend>
        {zone && ui('zone', { zone })}
      </div>
    </figure>
  )
}

function Figures({ title, series, points, formatValue, formatTime }: PlotProps & { title: string }): ReactNode {
  const t = useTranslations('runs.chart')
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div tabIndex={0} className="h-40 overflow-auto">
      <table aria-label={title} className="w-full whitespace-nowrap text-right text-xs tabular-nums">
        <thead className="sticky top-0 bg-surface text-muted">
          <tr className="*:py-1 *:pr-3 *:font-medium">
            <th className="text-left">{t('time')}</th>
            {series.map(({ key, label }) => (
              <th key={key}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {points.toReversed().map(({ at, values }, index) => (
            <tr key={index} className="border-t *:py-1 *:pr-3">
              <th scope="row" className="text-left font-normal">
                {formatTime(at)}
              </th>
              {series.map(({ key }) => (
                <td key={key}>{typeof values[key] === 'number' ? formatValue(values[key]) : '–'}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
