import { redirect } from 'next/navigation'
import type { PageProps } from '@/app/read'

export default async function SettingsPage({ params }: PageProps): Promise<never> {
  redirect(`/w/${(await params).workspace}/settings/people`)
}
