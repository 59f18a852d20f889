import { Ban, Check, Clock, type LucideIcon, RotateCw, Send, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import type { Tone } from '@/components/ui/tone'
import type { DeliveryView } from '@/lib/workflows/notifications/schemas'

const LOOKS: Record<DeliveryView['state'] | 'retrying', [LucideIcon, Tone]> = {
  gathering: [Clock, 'neutral'],
  pending: [Send, 'info'],
  retrying: [RotateCw, 'warning'],
  sent: [Check, 'success'],
  failed: [X, 'danger'],
  withheld: [Ban, 'neutral'],
}

export function DeliveryBadge({
  delivery: { state, problem },
}: {
  delivery: Pick<DeliveryView, 'state' | 'problem'>
}): ReactNode {
  const t = useTranslations('inbox.log.state')
  const shown = state === 'pending' && problem ? 'retrying' : state
  const [Icon, tone] = LOOKS[shown]
  return (
    <Badge tone={tone} icon={<Icon />}>
      {t(shown)}
    </Badge>
  )
}
