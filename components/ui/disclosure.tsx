import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'

interface DisclosureProps {
  summary: ReactNode
  defaultOpen?: boolean
  className?: string
  onToggle?(open: boolean): void
  children: ReactNode
}

/** Its content stays in the page while folded, so fields inside are still submitted. */
export function Disclosure({ summary, defaultOpen, className, onToggle, children }: DisclosureProps): ReactNode {
  return (
    <details
      open={defaultOpen}
      className={className}
      onToggle={onToggle && ((event) => onToggle(event.currentTarget.open))}
    >
      <summary className="flex min-h-6 w-fit max-w-full list-none items-center gap-1.5 rounded font-medium text-sm [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 shrink-0 text-muted transition-transform [[open]>summary>&]:rotate-90" />
        {summary}
      </summary>
      <div className="pt-3">{children}</div>
    </details>
  )
}
