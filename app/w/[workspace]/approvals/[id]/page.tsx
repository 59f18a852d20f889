import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { ApprovalPage } from '@/components/approvals/approval-page'

export const generateMetadata = titled('approvals.title')

export default async function Page({ params }: PageProps<'id'>): Promise<ReactNode> {
  const { workspace, id } = await params
  const [run, steps] = await Promise.all([read(workspace, 'getRun', { id }), read(workspace, 'listRunSteps', { id })])
  return <ApprovalPage initial={run} initialSteps={steps} />
}
