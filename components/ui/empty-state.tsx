import type { ReactNode } from 'react'

interface EmptyStateProps {
  icon?: ReactNode
  title: string
  /** The next step. */
  action?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col items-center gap-1 rounded-xl bg-subtle/50 px-6 py-12 text-center">
      {icon && (
        <div className="mb-2 grid size-10 place-items-center rounded-xl border bg-raised text-accent shadow-xs [&>svg]:size-5">
          {icon}
        </div>
      )}
      <p className="max-w-full font-semibold">{title}</p>
      {children && <div className="w-full max-w-md text-balance text-muted text-sm">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  )
}
