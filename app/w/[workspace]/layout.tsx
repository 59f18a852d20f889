import type { ReactNode } from 'react'
import { readOptions } from '@/app/(entry)/options'
import { type PageProps, read } from '@/app/read'
import { requireMembership, requireSession } from '@/app/session'
import { PageZone } from '@/components/frame/page-zone'
import { WorkspaceFrame } from '@/components/frame/workspace-frame'

type LayoutProps = Pick<PageProps, 'params'> & { children: ReactNode }

export default async function WorkspaceLayout({ params, children }: LayoutProps): Promise<ReactNode> {
  const { workspace } = await params
  const session = await requireSession()
  const membership = await requireMembership(workspace)
  const [initial, { canEmail }] = await Promise.all([read(workspace, 'getWorkspace', {}), readOptions()])
  return (
    <WorkspaceFrame session={session} membership={membership} initial={initial} canEmail={canEmail}>
      <PageZone>{children}</PageZone>
    </WorkspaceFrame>
  )
}
