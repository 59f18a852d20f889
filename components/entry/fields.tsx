import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Input } from '@/components/ui/input'

export function NameField({ defaultValue }: { defaultValue?: string }): ReactNode {
  const t = useTranslations('signIn')
  return (
    <Field name="name" label={t('name')}>
      <Input autoComplete="name" required defaultValue={defaultValue} />
    </Field>
  )
}

/** With `known`, it only tells the reader and their password manager which account this is. */
export function EmailField({ known }: { known?: string }): ReactNode {
  const t = useTranslations('signIn')
  return (
    <Field name="email" label={t('email')}>
      <Input type="email" autoComplete="username" required readOnly={Boolean(known)} defaultValue={known} />
    </Field>
  )
}

interface PasswordFieldProps {
  name?: string
  label?: string
  /** Given for a password that is being chosen. */
  minLength?: number
}

export function PasswordField({ name = 'password', label, minLength }: PasswordFieldProps): ReactNode {
  const t = useTranslations('signIn')
  return (
    <Field name={name} label={label ?? t('password')} hint={minLength && t('passwordHint', { minLength })}>
      <Input type="password" autoComplete={minLength ? 'new-password' : 'current-password'} required />
    </Field>
  )
}

/** A code of the second factor. Unless it is `appOnly`, a recovery code will do, so the keyboard has letters too. */
export function CodeField({ appOnly, autoFocus }: { appOnly?: boolean; autoFocus?: boolean }): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <Field name="code" label={t('code')} hint={t(appOnly ? 'appCodeHint' : 'codeHint')}>
      <Input
        required
        autoFocus={autoFocus}
        autoComplete="one-time-code"
        autoCapitalize="none"
        spellCheck={false}
        inputMode={appOnly ? 'numeric' : undefined}
        className="font-mono"
      />
    </Field>
  )
}

export function WideSubmit({ pending, children }: { pending: boolean; children: ReactNode }): ReactNode {
  return (
    <Button type="submit" variant="primary" pending={pending} className="h-9 w-full">
      {children}
    </Button>
  )
}
