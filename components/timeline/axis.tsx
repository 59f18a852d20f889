'use client'

import { clamp } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import { type MouseEvent, type ReactNode, useCallback, useState } from 'react'
import { cn } from '@/components/ui/cn'
import { useNow } from '@/components/ui/now'
import { localDay } from '@/lib/cron/zone'
import type { Span } from '@/lib/workflows/reports/timeline-spans'
import { instantAt, type Period, percent, shareOf, spanFitting, ticksOf } from './scale'
import type { Navigation } from './use-navigation'

/** A name beside its lane, or above it where there is no room. */
export const ROW_STYLE = 'grid @2xl:grid-cols-[16rem_minmax(0,1fr)] items-center gap-x-4 px-4'

/** Above its lane, a name hides the gridlines that would cross it. */
export const NAME_STYLE = 'min-w-0 @max-2xl:bg-surface @max-2xl:pt-1.5'

export const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const

/** A shorter drag is a click by an unsteady hand. */
const MIN_DRAG_SHARE = 0.01

/** Where the pointer is along the element that handles the event, from 0 to 1. */
export function pointerShare({ clientX, currentTarget }: MouseEvent): number {
  const { left, width } = currentTarget.getBoundingClientRect()
  return clamp((clientX - left) / width, 0, 1)
}

interface AxisProps {
  period: Period
  span: Span
  zone: string
}

interface ZoomProps extends AxisProps {
  navigation: Navigation
  /** Told the width that the axis and every lane have, in pixels. */
  onWidth(widthPx: number): void
}

/** A click zooms in on its time, and a drag on its stretch. At the closest zoom, both bring that time to the middle. */
export function Axis({ period, span, zone, navigation, onWidth }: ZoomProps): ReactNode {
  const t = useTranslations('timeline')
  const format = useFormatter()
  const [drag, setDrag] = useState<{ start: number; end: number }>()

  const measure = useCallback(
    (element: HTMLButtonElement) => {
      const observer = new ResizeObserver(() => onWidth(element.clientWidth))
      observer.observe(element)
      return () => observer.disconnect()
    },
    [onWidth],
  )

  function zoom(start: number, end: number): void {
    const draggedMs = Math.abs(Number(instantAt(period, end)) - Number(instantAt(period, start)))
    const fitting = Math.abs(end - start) < MIN_DRAG_SHARE ? span : spanFitting(draggedMs)
    setDrag(undefined)
    navigation.zoomTo(fitting === span ? (navigation.closer ?? span) : fitting, instantAt(period, (start + end) / 2))
  }

  return (
    <button
      ref={measure}
      type="button"
      aria-label={t('zoom.axis')}
      onPointerDown={(event) => {
        if (event.button !== 0) return
        event.currentTarget.setPointerCapture(event.pointerId)
        setDrag({ start: pointerShare(event), end: pointerShare(event) })
      }}
      onPointerMove={(event) => drag && setDrag({ ...drag, end: pointerShare(event) })}
      onPointerCancel={() => setDrag(undefined)}
      onPointerUp={(event) => drag && zoom(drag.start, pointerShare(event))}
      // Only a click from the keyboard is left to handle, and it has no place of its own.
      onClick={({ detail }) => detail === 0 && navigation.move('closer')}
      className={cn(
        'relative h-8 touch-pan-y select-none overflow-hidden text-muted text-xs tabular-nums -outline-offset-2 hover:bg-canvas/60',
        navigation.closer && 'cursor-zoom-in',
      )}
    >
      {drag && (
        <span
          style={{ left: percent(Math.min(drag.start, drag.end)), width: percent(Math.abs(drag.end - drag.start)) }}
          className="absolute inset-y-0 border-accent border-x bg-accent/15"
        />
      )}
      {ticksOf(period, span, zone).map((tick, index) => (
        <span
          key={tick.getTime()}
          aria-hidden
          suppressHydrationWarning
          style={{ left: percent(shareOf(period, tick)) }}
          className={cn('absolute top-2 whitespace-nowrap pl-1', span !== 'week' && index % 2 && '@max-lg:hidden')}
        >
          {format.dateTime(tick, { timeZone: zone, ...(span === 'week' ? { weekday: 'short' } : CLOCK) })}
          {span === 'week' && <span className="@max-lg:hidden"> {Number(localDay(tick, zone).slice(8))}</span>}
        </span>
      ))}
    </button>
  )
}

/** The lines that run down behind every row: the ticks, and now. */
export function Gridlines({ period, span, zone }: AxisProps): ReactNode {
  return (
    <div aria-hidden className={cn(ROW_STYLE, 'pointer-events-none absolute inset-0 items-stretch')}>
      <div className="relative @2xl:col-start-2">
        {ticksOf(period, span, zone).map((tick) => (
          <span
            key={tick.getTime()}
            style={{ left: percent(shareOf(period, tick)) }}
            className="absolute inset-y-0 w-px bg-line/70"
          />
        ))}
        <NowLine period={period} />
      </div>
    </div>
  )
}

function NowLine({ period }: { period: Period }): ReactNode {
  const share = shareOf(period, useNow())
  if (share < 0 || share >= 1) return null
  return <span style={{ left: percent(share) }} className="absolute top-8 bottom-0 w-px bg-accent" />
}
