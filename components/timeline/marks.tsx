import { sumBy } from 'es-toolkit'
import type { ReactNode } from 'react'
import type { Mark } from '@/lib/workflows/reports/timeline-schemas'
import { lookOf, MARK_LOOKS } from './looks'
import type { Columns } from './scale'

const ONE_RUN_PX = 3
const SEVERAL_RUNS_PX = 10
const GAP_PX = 3

export function countOf(marks: Mark[]): number {
  return sumBy(marks, ({ count }) => count)
}

/** Draws each column's marks. A week of rows has thousands, so all those that look alike are one path. */
export function Marks({ byColumn, columns }: { byColumn: Record<number, Mark[]>; columns: Columns }): ReactNode {
  const filled = Object.entries(byColumn).map(([column, marks]) => ({
    x: Number(column) + 0.5,
    looks: new Set<string>(marks.map(lookOf)),
    width: countOf(marks) > 1 ? Math.min(SEVERAL_RUNS_PX, Math.round(columns.widthPx - GAP_PX)) : ONE_RUN_PX,
  }))
  const widths = [...new Set(filled.map(({ width }) => width))]
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${columns.count} 100`}
      preserveAspectRatio="none"
      className="pointer-events-none relative size-full"
    >
      {Object.entries(MARK_LOOKS).flatMap(([look, { height, stroke }]) =>
        widths.map((width) => {
          const alike = filled.filter((column) => column.width === width && column.looks.has(look))
          const path = alike.map(({ x }) => `M${x} ${50 - height / 2}v${height}`).join('')
          return (
            path && (
              <path
                key={`${look} ${width}`}
                d={path}
                strokeWidth={width}
                vectorEffect="non-scaling-stroke"
                className={stroke}
              />
            )
          )
        }),
      )}
    </svg>
  )
}
