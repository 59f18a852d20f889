'use client'

import type { ReactNode } from 'react'
import { Link } from './link'

interface SegmentsProps {
  label: string
  segments: { href: string; label: string; current: boolean; onClick?(): void }[]
  /** Leaves no step for Back. */
  replace?: boolean
}

/** A few ways to look at one page, such as its period. `Tabs` are for different contents. */
export function Segments({ label, segments, replace }: SegmentsProps): ReactNode {
  return (
    <nav aria-label={label} className="flex w-fit max-w-full overflow-x-auto rounded-lg bg-subtle p-0.5">
      {segments.map(({ label, current, ...link }) => (
        <Link
          key={label}
          {...link}
          replace={replace}
          scroll={false}
          aria-current={current ? 'true' : undefined}
          className="flex h-7 pointer-coarse:h-9 shrink-0 items-center rounded-md px-2.5 font-medium text-muted text-sm -outline-offset-2 hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs"
        >
          {label}
        </Link>
      ))}
    </nav>
  )
}
