import { ClipboardList, Hand, type LucideIcon, MessageCircleQuestion, Play, Wrench } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import type { Tone } from '@/components/ui/tone'
import type { DecisionView } from '@/lib/subjects/runs/requests/schemas'

/** `job` waits for a person without saying for what. */
type Kind = DecisionView['kind'] | 'job'

const ICONS: Record<Kind, LucideIcon> = {
  run: Play,
  tool: Wrench,
  question: MessageCircleQuestion,
  form: ClipboardList,
  job: Hand,
}

const TONES: Record<DecisionView['state'], Tone> = {
  approved: 'success',
  answered: 'success',
  rejected: 'danger',
  expired: 'warning',
  withdrawn: 'neutral',
}

export function KindBadge({ kind }: { kind: Kind }): ReactNode {
  const t = useTranslations('approvals.kinds')
  const Icon = ICONS[kind]
  return <Badge icon={<Icon />}>{t(kind)}</Badge>
}

export function DecisionBadge({ state }: Pick<DecisionView, 'state'>): ReactNode {
  const t = useTranslations('approvals.states')
  return <Badge tone={TONES[state]}>{t(state)}</Badge>
}
