import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { ConnectAssistant } from '@/components/settings/connect-assistant'
import { Keys } from '@/components/settings/keys'

export const generateMetadata = titled('settings.tabs.keys')

export default async function KeysPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const filters = await filtersOf(searchParams, ['kind', 'cursor'])
  const { blocked } = await read(workspace, 'getMe', {})
  const initial = await read(workspace, 'listKeys', filters)
  const { mcpUrl } = await read(workspace, 'getConnectionSettings', {})
  return (
    <>
      <Keys filters={filters} initial={initial} whyNoAgentKey={blocked.createAgentKey} />
      <ConnectAssistant url={mcpUrl} />
    </>
  )
}
