'use client'

import type { ComponentProps, ReactNode } from 'react'
import { cn } from './cn'
import { useControl } from './field'

/** Text is 16px on a phone, below which Safari zooms in on focus. */
export const CONTROL_STYLE = cn(
  'h-8 w-full min-w-0 rounded-md border border-line-strong border-b-control bg-surface px-2.5 text-ink text-sm',
  'pointer-coarse:h-10 pointer-coarse:text-lg placeholder:text-muted focus-visible:-outline-offset-1',
  'disabled:cursor-not-allowed disabled:bg-subtle disabled:text-muted aria-invalid:border-danger',
)

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      {...useControl()}
      className={cn(CONTROL_STYLE, 'read-only:border-line read-only:bg-canvas', className)}
      {...props}
    />
  )
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  const style = cn(CONTROL_STYLE, 'h-auto py-1.5 pointer-coarse:h-auto', className)
  return <textarea rows={3} {...useControl()} className={style} {...props} />
}
