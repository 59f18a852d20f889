import {
  Activity,
  Bell,
  Bot,
  Building2,
  CalendarClock,
  CalendarOff,
  ChartNoAxesGantt,
  Coins,
  Flag,
  Hand,
  History,
  Inbox,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  ScrollText,
  Settings,
  Sparkles,
  Users,
  Wrench,
} from 'lucide-react'
import type { Role } from '@/lib/base/actor'
import type { en } from '@/messages/en'

export interface Place {
  name: Exclude<keyof typeof en.ui.nav, 'label'>
  /** Under the workspace's address. */
  path: string
  Icon: LucideIcon
  adminOnly?: true
}

/** An entry of the sidebar. If it has several pages, they are its tabs. */
export interface Area extends Pick<Place, 'name' | 'Icon'> {
  pages: [Place, ...Place[]]
  /** Other addresses at which it is the current entry. */
  alsoAt?: string[]
}

function area(first: Place, ...others: Place[]): Area {
  return { name: first.name, Icon: first.Icon, pages: [first, ...others] }
}

const AREAS: Area[] = [
  area({ name: 'overview', path: '', Icon: LayoutDashboard }),
  area({ name: 'inbox', path: '/inbox', Icon: Inbox }, { name: 'approvals', path: '/approvals', Icon: Hand }),
  area(
    { name: 'schedules', path: '/schedules', Icon: CalendarClock },
    { name: 'timeline', path: '/timeline', Icon: ChartNoAxesGantt },
    { name: 'calendars', path: '/calendars', Icon: CalendarOff },
  ),
  area({ name: 'runs', path: '/runs', Icon: History }, { name: 'usage', path: '/usage', Icon: Coins }),
  { ...area({ name: 'agents', path: '/agents', Icon: Bot }), alsoAt: ['/new-agent'] },
  area({ name: 'missions', path: '/missions', Icon: Flag }),
  {
    name: 'settings',
    Icon: Settings,
    pages: [
      { name: 'people', path: '/settings/people', Icon: Users },
      { name: 'keys', path: '/settings/keys', Icon: KeyRound },
      { name: 'providers', path: '/settings/providers', Icon: Sparkles, adminOnly: true },
      { name: 'toolServers', path: '/settings/tool-servers', Icon: Wrench, adminOnly: true },
      { name: 'alerts', path: '/settings/alerts', Icon: Bell },
      { name: 'workspace', path: '/settings/workspace', Icon: Building2 },
      { name: 'audit', path: '/audit', Icon: ScrollText, adminOnly: true },
      { name: 'status', path: '/status', Icon: Activity },
    ],
  },
]

/** The sidebar's entries, each with the pages that the role can use. No area's first page is for admins only. */
export function areasFor(role: Role): Area[] {
  return AREAS.map(({ pages: [first, ...others], ...rest }) => ({
    ...rest,
    pages: [first, ...others.filter(({ adminOnly }) => !adminOnly || role === 'admin')],
  }))
}

/** Whether an address under the workspace is one of the area's, or lies below one. */
export function isInArea({ pages, alsoAt = [] }: Area, path: string): boolean {
  const folder = (of: string): string | undefined => of.split('/')[1]
  return [...pages.map((page) => page.path), ...alsoAt].some((own) => folder(own) === folder(path))
}
