import { LogOut, UserRound } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '@/components/ui/menu'
import type { SignedIn } from '@/lib/server/runtime'
import { applyTheme, THEMES, type Theme } from './preferences'
import { SidebarButton } from './sidebar-button'
import { LANGUAGES, useChooseLanguage } from './use-language'

function ThemeChoices(): ReactNode {
  const t = useTranslations('ui.frame')
  // Rendered only once the menu is open, so never on the server.
  const [theme, setTheme] = useState(document.documentElement.dataset.theme as Theme)

  function choose(next: Theme): void {
    applyTheme(next)
    setTheme(next)
  }

  const options = THEMES.map((value) => ({ value, label: t(`themes.${value}`) }))
  return <MenuChoices label={t('theme')} value={theme} options={options} onChange={choose} />
}

export function UserMenu({ user }: Pick<SignedIn, 'user'>): ReactNode {
  const t = useTranslations('ui.frame')
  const chooseLanguage = useChooseLanguage(true)
  const signOut = useAccountStep('signOut', { goTo: () => '/sign-in' })
  const initial = (
    <span
      aria-hidden
      className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent text-xs uppercase"
    >
      {[...user.name][0]}
    </span>
  )
  return (
    <Menu
      align="start"
      trigger={<SidebarButton picture={initial} purpose={t('userMenu')} label={user.name} note={user.email} />}
    >
      <MenuChoices label={t('language')} value={useLocale()} options={LANGUAGES} onChange={chooseLanguage} />
      <MenuSeparator />
      <ThemeChoices />
      <MenuSeparator />
      <MenuItem icon={<UserRound />} href="/account">
        {t('account')}
      </MenuItem>
      <MenuItem icon={<LogOut />} onSelect={() => signOut.run({})}>
        {t('signOut')}
      </MenuItem>
    </Menu>
  )
}
