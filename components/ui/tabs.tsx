'use client'

import { usePathname } from 'next/navigation'
import type { ReactNode } from 'react'
import { cn } from './cn'
import { Link } from './link'

interface TabsProps {
  label: string
  /** A tab is current when the path is under its `href`, unless `current` says otherwise. */
  tabs: { href: string; label: ReactNode; current?: boolean }[]
  className?: string
}

/** On a phone the current tab may lie beyond the edge. Only the row scrolls, never the page. */
function bringIntoView(tab: HTMLElement | null): void {
  const row = tab?.parentElement
  if (tab && row) row.scrollLeft = tab.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2
}

export function Tabs({ label, tabs, className }: TabsProps): ReactNode {
  const path = usePathname()
  const isCurrent = ({ href, current }: TabsProps['tabs'][number]): boolean =>
    current ?? `${path}/`.startsWith(`${href}/`)
  return (
    <nav
      aria-label={label}
      className={cn('relative flex h-9 gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]', className)}
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          ref={isCurrent(tab) ? bringIntoView : undefined}
          aria-current={isCurrent(tab) ? 'page' : undefined}
          className="flex shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted text-sm -outline-offset-2 hover:text-ink aria-[current]:border-ink aria-[current]:text-ink"
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  )
}
