import type { ReactNode } from 'react'
import { cn } from './cn'
import { TONE_SOLID, type Tone } from './tone'

interface MeterProps {
  label: string
  value: number
  max: number
  tone?: Tone
  className?: string
}

export function Meter({ label, value, max, tone = 'accent', className }: MeterProps): ReactNode {
  const share = max > 0 ? Math.min(1, value / max) : 1
  return (
    <div className={cn('relative h-1.5 overflow-hidden rounded-full bg-line', className)}>
      <meter aria-label={label} value={value} max={max} className="sr-only" />
      <div className={cn('h-full rounded-full', TONE_SOLID[tone])} style={{ width: `${share * 100}%` }} />
    </div>
  )
}
