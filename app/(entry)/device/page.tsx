import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { requireSession } from '@/app/session'
import { accountStep } from '@/components/data/account-step'
import { DeviceApproval } from '@/components/entry/device-forms'

export const generateMetadata = titled('signIn.device.title')

export default async function DevicePage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  await requireSession()
  const { code } = await filtersOf(searchParams, ['code'])
  return <DeviceApproval code={code} check={code ? await accountStep('readDevice', { code }) : undefined} />
}
