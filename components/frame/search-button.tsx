import { Search } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useSyncExternalStore } from 'react'

const neverChanges = () => () => {}

/** The server cannot know the keyboard, so its answer shows no shortcut. */
function useShortcut(): string {
  return useSyncExternalStore(
    neverChanges,
    () => (/Mac|iPad/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K'),
    () => '',
  )
}

export function SearchButton({ onClick }: { onClick(): void }): ReactNode {
  const t = useTranslations('ui')
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={onClick}
      className="flex h-8 shrink-0 items-center gap-2.5 rounded-md border bg-surface px-1.75 text-muted text-sm shadow-xs hover:text-ink"
    >
      <Search className="size-4 shrink-0" />
      {t('search')}
      <kbd aria-hidden className="ml-auto pointer-coarse:hidden font-sans text-xs">
        {useShortcut()}
      </kbd>
    </button>
  )
}
