'use client'

import { Languages } from 'lucide-react'
import { useLocale } from 'next-intl'
import type { ReactNode } from 'react'
import { LANGUAGES, useChooseLanguage } from '@/components/frame/use-language'
import { Button } from '@/components/ui/button'

export function LanguageSwitch({ signedIn }: { signedIn: boolean }): ReactNode {
  const current = useLocale()
  const choose = useChooseLanguage(signedIn)
  return LANGUAGES.filter(({ value }) => value !== current).map(({ value, label }) => (
    <Button key={value} variant="ghost" lang={value} icon={<Languages />} onClick={() => choose(value)}>
      {label}
    </Button>
  ))
}
