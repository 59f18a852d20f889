import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from './cn'
import { TONE_SOFT, TONE_TEXT } from './tone'

export const NOTICE_ICONS = {
  neutral: Info,
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
}

interface NoticeProps {
  tone?: keyof typeof NOTICE_ICONS
  title?: ReactNode
  /** The step that fixes it. */
  action?: ReactNode
  role?: 'alert' | 'status'
  className?: string
  children?: ReactNode
}

export function Notice({ tone = 'info', title, action, role, className, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone]
  return (
    <div
      role={role}
      className={cn('flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5', TONE_SOFT[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2.5 text-sm">
        <Icon className={cn('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
        <div className="min-w-0">
          {title && <p className="font-semibold">{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  )
}
