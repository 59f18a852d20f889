import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { Inbox } from '@/components/alerts/inbox'

const PAGE_SIZE = 25

export const generateMetadata = titled('inbox.title')

export default async function InboxPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const { unread, cursor } = await filtersOf(searchParams, ['unread', 'cursor'])
  const query = { limit: PAGE_SIZE, cursor, unread: unread === 'true' || undefined }
  return <Inbox query={query} initial={await read(workspace, 'listAlerts', query)} />
}
