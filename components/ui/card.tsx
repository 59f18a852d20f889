import type { ComponentProps, ReactNode } from 'react'
import { cn } from './cn'

export const CARD_STYLE = 'min-w-0 rounded-xl border bg-surface'

export function Card({ className, ...props }: ComponentProps<'div'>): ReactNode {
  return <div className={cn(CARD_STYLE, 'p-4', className)} {...props} />
}

interface SectionProps {
  title: string
  description?: ReactNode
  actions?: ReactNode
  id?: string
  className?: string
  children: ReactNode
}

/** A titled part of a page, around a card or a table. */
export function Section({ title, description, actions, id, className, children }: SectionProps): ReactNode {
  return (
    <section id={id} aria-label={title} className={cn('flex min-w-0 scroll-mt-16 flex-col gap-3', className)}>
      <div className="flex min-h-7 flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className={cn('min-w-0 flex-1', description ? 'basis-72' : 'basis-auto')}>
          <h2 className="font-semibold text-lg tracking-tight">{title}</h2>
          {description && <p className="max-w-3xl text-muted text-sm">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  )
}

/** One figure with its name, for a row of them. */
export function Stat({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="my-1.5 flex min-w-0 flex-col gap-0.5 border-l pl-4">
      <div className="text-muted text-sm">{label}</div>
      <div className="font-semibold text-2xl tabular-nums tracking-tight">{children}</div>
      {note && <div className="text-muted text-xs">{note}</div>}
    </div>
  )
}
