import type { ReactNode } from 'react'
import { cn } from './cn'
import { TONE_SOFT, TONE_TEXT, type Tone } from './tone'

interface BadgeProps {
  tone?: Tone
  icon?: ReactNode
  className?: string
  children: ReactNode
}

export function Badge({ tone = 'neutral', icon, className, children }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        'inline-flex h-5 max-w-full shrink-0 items-center gap-1 rounded-full px-2 font-medium text-xs tracking-normal',
        '[&>svg]:-ml-0.5 [&>svg]:size-3 [&>svg]:shrink-0 [&>svg]:stroke-[2.5]',
        TONE_SOFT[tone],
        TONE_TEXT[tone],
        className,
      )}
    >
      {icon}
      {/* The badge takes its baseline from this text, not from the icon, and so lines up with the words beside it. */}
      <span className="self-baseline truncate leading-5">{children}</span>
    </span>
  )
}
