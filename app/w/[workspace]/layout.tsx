import { pick } from 'es-toolkit'
import { notFound } from 'next/navigation'
import { getMessages } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read } from '@/app/read'
import { requireSession } from '@/app/session'
import { MoreMessages } from '@/components/frame/providers'
import { WorkspaceFrame } from '@/components/frame/workspace-frame'

/** What client components may translate. The other namespaces stay on the server, which sends finished sentences. */
const PAGE_NAMESPACES = [
  'agents',
  'approvals',
  'audit',
  'calendars',
  'editor',
  'inbox',
  'missions',
  'overview',
  'placeholders',
  'providers',
  'results',
  'runs',
  'scheduleResults',
  'schedules',
  'settings',
  'status',
  'timeline',
  'toolServers',
] as const

type LayoutProps = Pick<PageProps, 'params'> & { children: ReactNode }

export default async function WorkspaceLayout({ params, children }: LayoutProps): Promise<ReactNode> {
  const { workspace } = await params
  const session = await requireSession()
  const membership = session.workspaces.find(({ slug }) => slug === workspace) ?? notFound()
  return (
    <MoreMessages json={JSON.stringify(pick(await getMessages(), PAGE_NAMESPACES))}>
      <WorkspaceFrame session={session} membership={membership} initial={await read(workspace, 'getWorkspace', {})}>
        {children}
      </WorkspaceFrame>
    </MoreMessages>
  )
}
