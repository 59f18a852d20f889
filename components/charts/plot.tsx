'use client'

import type { ReactNode } from 'react'
import { Bar, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts'
import { cn } from '@/components/ui/cn'
import { POPUP_STYLE } from '@/components/ui/overlay-style'
import { TONE_SOLID, type Tone } from '@/components/ui/tone'
import { LegendItem } from './legend'
import type { PlotProps, Point } from './types'

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } }

function colorOf(tone: Tone): string {
  return tone === 'neutral' ? 'var(--color-control)' : `var(--color-${tone}-solid)`
}

/** The only module that imports the chart library. `Chart` loads it on demand. */
export default function Plot(props: PlotProps): ReactNode {
  const { kind, series, points, decimals = false, formatValue, formatTick, formatTime } = props

  function describe(point: Point | undefined): ReactNode {
    if (!point) return null
    return (
      <div className={cn(POPUP_STYLE, 'px-2.5 py-2 text-xs')}>
        <p className="font-medium">{formatTime(point.at)}</p>
        <ul className="text-muted">
          {series
            .filter(({ key }) => typeof point.values[key] === 'number')
            .map(({ key, label, tone }) => (
              <LegendItem key={key} swatch={TONE_SOLID[tone]}>
                {label}
                <span className="ml-auto pl-3 text-ink tabular-nums">{formatValue(point.values[key] ?? 0)}</span>
              </LegendItem>
            ))}
        </ul>
      </div>
    )
  }

  return (
    <ResponsiveContainer>
      <ComposedChart
        data={points}
        accessibilityLayer={false}
        barCategoryGap="12%"
        margin={{ top: 10, right: 4, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS} dataKey="at" tickFormatter={formatTick} minTickGap={40} height={22} />
        <YAxis {...AXIS} width="auto" allowDecimals={decimals} tickCount={4} tickFormatter={formatValue} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: 'var(--color-line-strong)' }}
          content={({ payload }) => describe(payload[0]?.payload)}
        />
        {series.map(({ key, tone }) => {
          const shared = { dataKey: `values.${key}`, fill: colorOf(tone), isAnimationActive: false }
          return kind === 'bars' ? (
            <Bar key={key} {...shared} stackId="all" maxBarSize={28} />
          ) : (
            <Line key={key} {...shared} stroke={colorOf(tone)} strokeWidth={1.5} dot={{ r: 1.5 }} />
          )
        })}
      </ComposedChart>
    </ResponsiveContainer>
  )
}
