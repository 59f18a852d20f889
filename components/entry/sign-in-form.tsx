'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Form, textsOf } from '@/components/ui/form'
import { TextLink } from '@/components/ui/link'
import { EntryCard, RefusedLink } from './entry-card'
import { EmailField, PasswordField, WideSubmit } from './fields'
import { landingPath } from './landing'

export function SignInForm({ next }: { next: string }): ReactNode {
  const t = useTranslations('signIn')
  const signIn = useAccountStep('signIn', { goTo: () => next })
  return (
    <EntryCard title={t('title')}>
      <Form
        action={signIn}
        toInput={(data) => textsOf(data, ['email', 'password'])}
        footer={<WideSubmit pending={signIn.pending}>{t('title')}</WideSubmit>}
      >
        <EmailField />
        <PasswordField />
      </Form>
      <p className="text-center text-sm">
        <TextLink href="/reset">{t('forgot')}</TextLink>
      </p>
    </EntryCard>
  )
}

/** Spends the link from the browser, so that a preview that only fetches the address does not. */
export function SignInByLink({ token }: { token: string }): ReactNode {
  const t = useTranslations('signIn')
  const signIn = useAccountStep('signInByLink', { goTo: landingPath })
  const submit = useEffectEvent(signIn.submit)
  useEffect(() => void submit({ token }), [token])
  return signIn.error ? <RefusedLink message={signIn.error.message} /> : <EntryCard title={t('signingIn')} />
}
