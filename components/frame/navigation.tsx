import { Hand } from 'lucide-react'
import { usePathname } from 'next/navigation'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useUnreadCount } from '@/components/alerts/use-unread-count'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { Tabs } from '@/components/ui/tabs'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'
import { areasFor, isInArea, type Place } from './places'
import { useViewer } from './viewer'

function usePathInWorkspace(): string {
  return usePathname().replace(/^\/w\/[^/]+|\/$/g, '')
}

function countWaiting({ pendingApprovals, awaitingRuns }: WorkspaceView): number {
  return pendingApprovals + awaitingRuns
}

/** How much waits on a page, if anything does. */
function Count({ page, workspace }: { page: Place['name']; workspace: WorkspaceView }): ReactNode {
  const format = useFormatter()
  const unread = useUnreadCount()
  const waiting = countWaiting(workspace)
  if (page === 'inbox' && unread) return <Badge tone="accent">{format.number(unread)}</Badge>
  if (page !== 'approvals' || !waiting) return null
  return (
    <Badge tone="warning" icon={<Hand />}>
      {format.number(waiting)}
    </Badge>
  )
}

export function Navigation({ workspace, onNavigate }: { workspace: WorkspaceView; onNavigate(): void }): ReactNode {
  const t = useTranslations('ui.nav')
  const path = usePathInWorkspace()
  return (
    <nav aria-label={t('label')} className="flex flex-1 flex-col overflow-y-auto">
      <ul className="flex flex-1 flex-col gap-0.5">
        {areasFor(useViewer().role).map((area) => {
          // A run that waits for a person comes before an unread alert.
          const urgent = area.pages.find(({ name }) => name === 'approvals' && countWaiting(workspace) > 0)
          return (
            <li key={area.name} className="last:mt-auto">
              <Link
                href={`/w/${workspace.slug}${(urgent ?? area.pages[0]).path}`}
                aria-current={isInArea(area, path) ? 'page' : undefined}
                onNavigate={onNavigate}
                className="group flex h-8 pointer-coarse:h-10 items-center gap-1 rounded-md px-2 font-medium text-muted text-sm -outline-offset-2 hover:bg-subtle hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink"
              >
                <area.Icon className="mr-1.5 size-4 shrink-0 group-aria-[current]:text-accent" />
                <span className="flex-1 truncate">{t(area.name)}</span>
                {area.pages.map(({ name }) => (
                  <Count key={name} page={name} workspace={workspace} />
                ))}
              </Link>
            </li>
          )
        })}
      </ul>
    </nav>
  )
}

/** The pages that share the current entry of the sidebar. A page below one of them has breadcrumbs instead. */
export function AreaTabs({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const t = useTranslations('ui.nav')
  const path = usePathInWorkspace()
  const area = areasFor(useViewer().role).find(({ pages }) => pages.some((page) => page.path === path))
  if (!area || area.pages.length < 2) return null
  const tabs = area.pages.map((page) => ({
    href: `/w/${workspace.slug}${page.path}`,
    label: (
      <>
        {t(page.name)}
        <Count page={page.name} workspace={workspace} />
      </>
    ),
  }))
  return <Tabs label={t(area.name)} tabs={tabs} className="h-11 shrink-0 px-4 sm:px-8" />
}
