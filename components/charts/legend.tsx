import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'

export function Legend({ children }: { children: ReactNode }): ReactNode {
  return <ul className="flex flex-wrap gap-x-3.5 gap-y-1 text-muted text-xs">{children}</ul>
}

/** `swatch` is the classes that paint what it names. */
export function LegendItem({ swatch, children }: { swatch: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex items-center gap-1.5">
      <span className={cn('size-2.5 shrink-0 rounded-xs', swatch)} />
      {children}
    </li>
  )
}
