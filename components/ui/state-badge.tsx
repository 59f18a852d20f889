import {
  Ban,
  CalendarClock,
  Check,
  CircleDot,
  CircleQuestionMark,
  Flag,
  Hand,
  Hourglass,
  type LucideIcon,
  Pause,
  Play,
  Send,
  SkipForward,
  TimerOff,
  X,
} from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Schedule } from '@/lib/db/client'
import { type ShownRun, type ShownState, shownState } from '@/lib/subjects/runs/shown-state'
import { Badge } from './badge'
import type { Tone } from './tone'

interface Look {
  tone: Tone
  Icon: LucideIcon
}

export const RUN_LOOKS: Record<ShownState, Look> = {
  planned: { tone: 'neutral', Icon: CalendarClock },
  pending_approval: { tone: 'warning', Icon: Hand },
  queued: { tone: 'info', Icon: Hourglass },
  starting: { tone: 'info', Icon: Send },
  running: { tone: 'info', Icon: Play },
  awaiting: { tone: 'warning', Icon: Hand },
  resuming: { tone: 'info', Icon: Hourglass },
  succeeded: { tone: 'success', Icon: Check },
  failed: { tone: 'danger', Icon: X },
  timed_out: { tone: 'danger', Icon: TimerOff },
  cancelled: { tone: 'neutral', Icon: Ban },
  skipped: { tone: 'neutral', Icon: SkipForward },
  unknown: { tone: 'warning', Icon: CircleQuestionMark },
}

const SCHEDULE_LOOKS: Record<Schedule['state'], Look> = {
  active: { tone: 'success', Icon: CircleDot },
  paused: { tone: 'warning', Icon: Pause },
  ended: { tone: 'neutral', Icon: Flag },
}

export function RunStateBadge(run: ShownRun): ReactNode {
  const state = shownState(run)
  const t = useTranslations('ui.runState')
  const { tone, Icon } = RUN_LOOKS[state]
  return (
    <Badge tone={tone} icon={<Icon />}>
      {t(state)}
    </Badge>
  )
}

export function ScheduleStateBadge({ state }: Pick<Schedule, 'state'>): ReactNode {
  const t = useTranslations('ui.scheduleState')
  const { tone, Icon } = SCHEDULE_LOOKS[state]
  return (
    <Badge tone={tone} icon={<Icon />}>
      {t(state)}
    </Badge>
  )
}
