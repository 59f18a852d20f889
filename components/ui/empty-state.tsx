import type { ReactNode } from 'react'
import { Card } from './card'

interface EmptyStateProps {
  icon?: ReactNode
  title: string
  /** The next step. */
  action?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <Card className="flex flex-col items-center gap-1 px-6 py-10 text-center">
      {icon && (
        <div className="mb-2 grid size-10 place-items-center rounded-lg bg-subtle text-muted [&>svg]:size-5">
          {icon}
        </div>
      )}
      <p className="max-w-full font-medium">{title}</p>
      {children && <div className="w-full max-w-md text-balance text-muted text-sm">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </Card>
  )
}
