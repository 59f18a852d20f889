import { ChevronsUpDown } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

interface SidebarButtonProps extends ComponentProps<'button'> {
  picture: ReactNode
  /** Read out before the visible text. */
  purpose: string
  label: string
  note: string
}

export function SidebarButton({ picture, purpose, label, note, ...props }: SidebarButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="flex w-full items-center gap-2.5 rounded-md p-1.5 text-left hover:bg-subtle aria-expanded:bg-subtle"
      {...props}
    >
      {picture}
      <span className="sr-only">{purpose}</span>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-semibold text-sm leading-4.5">{label}</span>
        <span className="block truncate text-muted text-xs">{note}</span>
      </span>
      <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
    </button>
  )
}
