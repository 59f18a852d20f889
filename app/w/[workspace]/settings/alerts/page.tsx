import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { EmailSettings } from '@/components/alerts/email-settings'
import { WebhookSettings } from '@/components/alerts/webhook-settings'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('inbox.channels')

export default async function AlertSettingsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const query = await filtersOf(searchParams, ['cursor'])
  const t = await getTranslations('inbox')
  return (
    <>
      <PageHeader title={t('channels')} description={t('channelsText')} />
      <EmailSettings email={await read(workspace, 'getAlertEmail', {})} />
      <WebhookSettings query={query} initial={await read(workspace, 'listWebhooks', query)} />
    </>
  )
}
