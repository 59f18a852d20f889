import { headers } from 'next/headers'
import type { ReactNode } from 'react'
import { NONCE_HEADER } from '@/app/request-names'
import { currentSession } from '@/app/session'
import { LanguageSwitch } from '@/components/entry/language-switch'
import { Logo } from '@/components/frame/logo'
import { MARK_EARLY_SUBMITS } from '@/components/ui/early-submit'

/** The pages outside any workspace. */
export default async function EntryLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <div className="mx-auto flex max-w-md flex-col gap-6 px-4 pt-8 pb-12 sm:pt-[12vh]">
      <script nonce={(await headers()).get(NONCE_HEADER) ?? ''} suppressHydrationWarning>
        {MARK_EARLY_SUBMITS}
      </script>
      <header className="flex items-center gap-2.5 font-semibold text-lg tracking-tight">
        <Logo size={28} />
        <span className="flex-1">Studio</span>
        <LanguageSwitch signedIn={Boolean(await currentSession())} />
      </header>
      <main className="flex flex-col gap-6">{children}</main>
    </div>
  )
}
