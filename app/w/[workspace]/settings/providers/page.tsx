import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { ProviderSettings } from '@/components/providers/provider-settings'

export const generateMetadata = titled('providers.title')

export default async function ProvidersPage({ params }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  return <ProviderSettings initial={await read(workspace, 'listProviders', {})} />
}
