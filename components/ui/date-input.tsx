'use client'

import dynamic from 'next/dynamic'
import type { ReactNode } from 'react'
import { cn } from './cn'
import type { DateFieldProps } from './date-field'
import { CONTROL_STYLE } from './input'

// The date libraries are large, so only a page that shows a date field fetches them.
const DateField = dynamic(() => import('./date-field').then((module) => module.DateField), { ssr: false })

/** The one picker of a date, or of a date and time. Both are wall-clock text, in no zone. */
export function DateInput({ className, ...props }: DateFieldProps & { className?: string }): ReactNode {
  return (
    <div className={cn(CONTROL_STYLE, 'min-w-fit pr-0.5 pl-2 has-aria-invalid:border-danger', className)}>
      <DateField {...props} />
    </div>
  )
}
