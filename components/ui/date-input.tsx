'use client'

import type { ReactNode, SyntheticEvent } from 'react'
import { Input } from './input'

/** What a half-typed date reads as. The browser would give the same empty text as for no date at all. */
export const INCOMPLETE_DATE = 'incomplete'

interface DateInputProps {
  type?: 'date' | 'datetime-local'
  defaultValue: string
  onChange(value: string): void
  className?: string
}

export function DateInput({ type = 'date', onChange, ...props }: DateInputProps): ReactNode {
  function report({ currentTarget }: SyntheticEvent<HTMLInputElement>): void {
    onChange(currentTarget.validity.badInput ? INCOMPLETE_DATE : currentTarget.value)
  }
  // No change event comes until the date is whole.
  return (
    <Input
      type={type}
      max={type === 'date' ? '2199-12-31' : '2199-12-31T23:59'}
      onChange={report}
      onKeyUp={report}
      {...props}
    />
  )
}
