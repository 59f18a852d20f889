import { cookies } from 'next/headers'
import { redirect } from 'next/navigation'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'
import { requireSession } from './session'

export default async function HomePage(): Promise<never> {
  const { workspaces } = await requireSession()
  const lastOpened = (await cookies()).get(PREFERENCE_COOKIES.workspace)?.value
  const workspace = workspaces.find(({ slug }) => slug === lastOpened) ?? workspaces[0]
  redirect(workspace ? `/w/${workspace.slug}` : '/account')
}
