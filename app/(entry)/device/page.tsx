import { cookies } from 'next/headers'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { requireSession } from '@/app/session'
import { accountStep } from '@/components/data/account-step'
import { DeviceApproval } from '@/components/entry/device-forms'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'

export const generateMetadata = titled('signIn.device.title')

export default async function DevicePage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  await requireSession()
  const { code } = await filtersOf(searchParams, ['code'])
  const lastOpened = (await cookies()).get(PREFERENCE_COOKIES.workspace)?.value
  return (
    <DeviceApproval
      lastOpened={lastOpened}
      code={code}
      check={code ? await accountStep('readDevice', { code }) : undefined}
    />
  )
}
