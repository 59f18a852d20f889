import type { ComponentProps, ReactNode } from 'react'
import { withHiddenShown } from '@/components/ui/hidden-characters'
import { CellNote } from '@/components/ui/table'
import { KindBadge } from './request-kind'

interface RequestTitleProps extends ComponentProps<typeof KindBadge> {
  title?: string
  preview?: string | null
}

/** What tells a request apart in a table. */
export function RequestTitle({ kind, title = '', preview }: RequestTitleProps): ReactNode {
  return (
    <>
      <div className="wrap-anywhere line-clamp-2 whitespace-normal">
        <KindBadge kind={kind} /> <span className="font-medium">{withHiddenShown(title)}</span>
      </div>
      {preview && <CellNote wrap>{withHiddenShown(preview)}</CellNote>}
    </>
  )
}
