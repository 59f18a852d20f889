import { useRouter } from 'next/navigation'
import { useAccountStep } from '@/components/data/use-account-step'
import type { Locale } from '@/lib/base/locale'
import { HOUR } from '@/lib/base/time'
import { remember } from './preferences'

/** Each in its own language, for the reader who cannot read the current one. */
export const LANGUAGES: { value: Locale; label: string }[] = [
  { value: 'en', label: 'English' },
  { value: 'fr', label: 'Français' },
]

/** Changes the language of this browser, and of the account, which emails follow too. */
export function useChooseLanguage(signedIn: boolean): (locale: Locale) => void {
  const router = useRouter()
  const updateProfile = useAccountStep('updateProfile')
  return (locale) => {
    remember('locale', locale)
    if (signedIn) void updateProfile.run({ locale })
    else {
      remember('localeToSave', locale, HOUR)
      router.refresh()
    }
  }
}
