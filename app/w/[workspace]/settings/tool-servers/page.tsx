import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { ToolServerSettings } from '@/components/tool-servers/tool-server-settings'

export const generateMetadata = titled('toolServers.title')

export default async function ToolServersPage({ params }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  return <ToolServerSettings initial={await read(workspace, 'listToolServers', {})} />
}
