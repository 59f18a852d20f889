import { Plus } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '@/components/ui/menu'
import { mayCreateWorkspace } from '@/lib/base/read-only'
import type { Membership } from '@/lib/server/runtime'
import { Logo } from './logo'
import { SidebarButton } from './sidebar-button'

export function WorkspaceSwitcher({
  current,
  workspaces,
}: {
  current: Membership
  workspaces: Membership[]
}): ReactNode {
  const t = useTranslations('ui')
  const router = useRouter()
  return (
    <Menu
      align="start"
      trigger={
        <SidebarButton
          picture={<Logo size={28} />}
          purpose={t('frame.switchWorkspace')}
          label={current.name}
          note={t(`role.${current.role}`)}
        />
      }
    >
      <MenuChoices
        label={t('frame.workspaces')}
        value={current.slug}
        options={workspaces.map(({ slug, name }) => ({ value: slug, label: name }))}
        onChange={(slug) => router.push(`/w/${slug}`)}
      />
      <MenuSeparator />
      {mayCreateWorkspace(workspaces) && (
        <MenuItem icon={<Plus />} href="/new-workspace">
          {t('frame.newWorkspace')}
        </MenuItem>
      )}
    </Menu>
  )
}
