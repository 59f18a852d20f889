import { useTranslations } from 'next-intl'
import { createContext, use } from 'react'
import type { Role } from '@/lib/base/actor'
import { isReadOnly } from '@/lib/base/read-only'
import type { SignedIn } from '@/lib/server/runtime'

export type Viewer = SignedIn['user'] & { role: Role }

export const ViewerContext = createContext<Viewer | null>(null)

/** Who is looking, and their role in this workspace. */
export function useViewer(): Viewer {
  const viewer = use(ViewerContext)
  if (!viewer) throw new Error('useViewer needs a page under /w/[workspace].')
  return viewer
}

/** Why the viewer's role cannot change anything, and why it cannot do what only admins may. Null where it can. */
export function useRoleLimits(): { whyNotWrite: string | null; whyNotAdmin: string | null } {
  const t = useTranslations('errors')
  const { role } = useViewer()
  return { whyNotWrite: isReadOnly(role) ? t('readOnly') : null, whyNotAdmin: role === 'admin' ? null : t('adminOnly') }
}
