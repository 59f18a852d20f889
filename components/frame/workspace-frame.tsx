'use client'

import { Menu as MenuIcon, Search, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Dialog } from 'radix-ui'
import { type ReactNode, useEffect, useMemo, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { buttonStyle } from '@/components/ui/button-style'
import { CurrencyContext } from '@/components/ui/money'
import { SECOND } from '@/lib/base/time'
import type { Membership, SignedIn } from '@/lib/server/runtime'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'
import { Banners } from './banners'
import { AreaTabs, Navigation } from './navigation'
import { SidebarZone } from './page-zone'
import { remember } from './preferences'
import { SearchButton } from './search-button'
import { usePalette } from './use-palette'
import { UserMenu } from './user-menu'
import { ViewerContext } from './viewer'
import { WorkspaceSwitcher } from './workspace-switcher'

const WATCH_EVERY_MS = 10 * SECOND

interface WorkspaceFrameProps {
  session: SignedIn
  membership: Membership
  initial: WorkspaceView
  canEmail: boolean
  children: ReactNode
}

export function WorkspaceFrame({ session, membership, initial, canEmail, children }: WorkspaceFrameProps): ReactNode {
  const t = useTranslations('ui.frame')
  const ui = useTranslations('ui')
  const [unfolded, setUnfolded] = useState(false)
  const { data: workspace = initial, error } = useRead('getWorkspace', {}, { initial, everyMs: WATCH_EVERY_MS })
  const viewer = useMemo(() => ({ ...session.user, role: membership.role }), [session.user, membership.role])

  const { show, palette } = usePalette({ workspace, workspaces: session.workspaces, canEmail })

  useEffect(() => remember('workspace', membership.slug), [membership.slug])

  const sidebar = (
    <>
      <WorkspaceSwitcher current={membership} workspaces={session.workspaces} />
      {!unfolded && <SearchButton onClick={show} />}
      <Navigation workspace={workspace} onNavigate={() => setUnfolded(false)} />
      <SidebarZone />
      <UserMenu user={session.user} />
    </>
  )
  return (
    <ViewerContext value={viewer}>
      <a
        href="#content"
        className={buttonStyle({ variant: 'primary', className: 'fixed top-2 left-2 z-50 not-focus:-translate-y-16' })}
      >
        {t('skip')}
      </a>
      <aside className="fixed inset-y-0 left-0 flex w-56 flex-col gap-3 p-2.5 max-lg:hidden">{sidebar}</aside>
      <header className="sticky top-0 z-30 flex h-12 items-center gap-2 border-b bg-surface px-2 lg:hidden">
        <Dialog.Root open={unfolded} onOpenChange={setUnfolded}>
          <Dialog.Trigger asChild>
            <Button variant="ghost" icon={<MenuIcon />} aria-label={t('menu')} className="w-10 [&>svg]:size-4.5" />
          </Dialog.Trigger>
          <Dialog.Portal>
            <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
            {/* Above the toasts, which would cover the menu at its foot. */}
            <Dialog.Content
              aria-describedby={undefined}
              className="fixed inset-y-0 left-0 z-44 flex w-68 flex-col gap-3 bg-surface p-2.5 shadow-overlay"
            >
              <Dialog.Title className="sr-only">{t('menu')}</Dialog.Title>
              {sidebar}
              <Dialog.Close asChild>
                <Button icon={<X />} aria-label={t('closeMenu')} className="absolute top-2.5 left-full ml-2 w-10" />
              </Dialog.Close>
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
        <span className="truncate font-semibold">{membership.name}</span>
        <Button
          variant="ghost"
          icon={<Search />}
          aria-label={ui('search')}
          aria-haspopup="dialog"
          className="ml-auto w-10 [&>svg]:size-4.5"
          onClick={show}
        />
      </header>
      <div className="min-h-[calc(100dvh-3rem)] bg-surface lg:my-2 lg:mr-2 lg:ml-56 lg:min-h-[calc(100dvh-1rem)] lg:rounded-xl lg:border lg:shadow-xs">
        <AreaTabs workspace={workspace} />
        <main
          id="content"
          tabIndex={-1}
          className="mx-auto flex max-w-400 flex-col gap-6 p-4 pb-20 outline-none sm:px-8 sm:pt-6"
        >
          <Banners workspace={workspace} error={error} />
          <CurrencyContext value={workspace.currency}>{children}</CurrencyContext>
        </main>
      </div>
      {palette}
    </ViewerContext>
  )
}
