import {
  Activity,
  Bot,
  CalendarClock,
  ChartNoAxesGantt,
  Coins,
  Flag,
  Hand,
  History,
  Inbox,
  LayoutDashboard,
  ScrollText,
  Settings,
} from 'lucide-react'
import { usePathname } from 'next/navigation'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useUnreadCount } from '@/components/alerts/use-unread-count'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'

const GROUPS = [
  [
    ['overview', LayoutDashboard],
    ['schedules', CalendarClock],
    ['timeline', ChartNoAxesGantt],
    ['runs', History],
    ['approvals', Hand],
  ],
  [
    ['agents', Bot],
    ['missions', Flag],
    ['usage', Coins],
  ],
  [
    ['inbox', Inbox],
    ['audit', ScrollText],
    ['status', Activity],
    ['settings', Settings],
  ],
] as const

type Section = (typeof GROUPS)[number][number][0]

export function Navigation({ workspace, onNavigate }: { workspace: WorkspaceView; onNavigate(): void }): ReactNode {
  const t = useTranslations('ui.nav')
  const format = useFormatter()
  const current = usePathname().split('/')[3] || 'overview'
  const counts: Partial<Record<Section, number>> = {
    approvals: workspace.pendingApprovals + workspace.awaitingRuns,
    inbox: useUnreadCount(),
  }
  return (
    <nav aria-label={t('label')} className="flex flex-1 flex-col gap-4 overflow-y-auto">
      {GROUPS.map((group) => (
        <ul key={group[0][0]} className="flex flex-col gap-px">
          {group.map(([section, Icon]) => (
            <li key={section}>
              <Link
                href={section === 'overview' ? `/w/${workspace.slug}` : `/w/${workspace.slug}/${section}`}
                aria-current={section === current ? 'page' : undefined}
                onNavigate={onNavigate}
                className="group flex h-8 pointer-coarse:h-10 items-center gap-2.5 rounded-md px-2 font-medium text-muted text-sm -outline-offset-2 hover:bg-canvas hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink"
              >
                <Icon className="size-4 shrink-0 group-aria-[current]:text-accent" />
                <span className="flex-1">{t(section)}</span>
                {counts[section] ? <Badge tone="accent">{format.number(counts[section])}</Badge> : null}
              </Link>
            </li>
          ))}
        </ul>
      ))}
    </nav>
  )
}
