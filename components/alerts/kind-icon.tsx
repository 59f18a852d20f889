import {
  BellRing,
  CalendarOff,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  FileWarning,
  FileX,
  Gauge,
  Hand,
  Hourglass,
  KeyRound,
  type LucideIcon,
  MailX,
  MessageCircleQuestion,
  Plug,
  ShieldOff,
  SkipForward,
  Snowflake,
  Unlink,
  Unplug,
  WebhookOff,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import { TONE_SOFT, TONE_TEXT, type Tone } from '@/components/ui/tone'
import type { AlertKind } from '@/lib/subjects/alerts/kinds'

const LOOKS: Record<AlertKind, [LucideIcon, Tone]> = {
  first_failure: [CircleX, 'danger'],
  recovered: [CircleCheck, 'success'],
  paused_by_studio: [CirclePause, 'danger'],
  capability_withdrawn: [Unplug, 'danger'],
  capability_back: [Plug, 'success'],
  slot_skipped: [SkipForward, 'warning'],
  upstream_stopped: [Unlink, 'warning'],
  input_rejected: [FileWarning, 'warning'],
  budget_near: [Gauge, 'warning'],
  budget_spent: [Gauge, 'danger'],
  cap_forecast: [Gauge, 'warning'],
  cap_near: [Gauge, 'warning'],
  cap_spent: [Gauge, 'danger'],
  request_escalated: [Hand, 'warning'],
  approval_waiting: [Hand, 'info'],
  job_awaiting: [MessageCircleQuestion, 'info'],
  still_broken: [BellRing, 'warning'],
  start_stalled: [Hourglass, 'danger'],
  run_unfinished: [CircleDashed, 'warning'],
  workspace_frozen: [Snowflake, 'warning'],
  delivery_failed: [MailX, 'danger'],
  calendar_ending: [CalendarOff, 'warning'],
  authorization_lost: [KeyRound, 'danger'],
  webhook_gone: [WebhookOff, 'warning'],
  file_not_applied: [FileX, 'warning'],
  declared_removed: [FileX, 'warning'],
  guard_loosened: [ShieldOff, 'warning'],
}

export function KindIcon({ kind }: { kind: AlertKind }): ReactNode {
  const [Icon, tone] = LOOKS[kind]
  return (
    <span className={cn('grid size-7 shrink-0 place-items-center rounded-md', TONE_SOFT[tone], TONE_TEXT[tone])}>
      <Icon className="size-4" />
    </span>
  )
}
