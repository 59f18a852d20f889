import { useLocale } from 'next-intl'
import type { ReactNode } from 'react'
import { formatDuration } from './format-duration'

export function Duration({ ms }: { ms: number }): ReactNode {
  return (
    <span suppressHydrationWarning className="whitespace-nowrap tabular-nums">
      {formatDuration(ms, useLocale())}
    </span>
  )
}
