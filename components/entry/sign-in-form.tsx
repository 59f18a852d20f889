'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Form, textsOf } from '@/components/ui/form'
import { TextLink } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import type { SsoOffer } from '@/lib/server/runtime'
import type { SsoProblem } from '@/lib/subjects/auth/sso-problems'
import { EntryCard, RefusedLink } from './entry-card'
import { EmailField, PasswordField, WideSubmit } from './fields'
import { landingPath } from './landing'
import { OrDivider, SsoLink } from './sso-link'

function PasswordSignIn({ next }: { next: string }): ReactNode {
  const t = useTranslations('signIn')
  const signIn = useAccountStep('signIn', { goTo: () => next })
  return (
    <>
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
    </>
  )
}

export function SignInForm(props: { next: string; sso: SsoOffer | null; problem?: SsoProblem }): ReactNode {
  const { next, sso, problem } = props
  const t = useTranslations('signIn')
  return (
    <EntryCard title={t('title')}>
      {problem && (
        <Notice tone="danger" role="alert">
          {t(`sso.problems.${problem}`)}
        </Notice>
      )}
      {sso && (
        <div className="flex flex-col gap-1.5">
          <SsoLink sso={sso} next={next} />
          {!sso.required && <p className="text-center text-muted text-xs">{t('sso.replacesPassword')}</p>}
        </div>
      )}
      {sso && !sso.required && <OrDivider />}
      {!sso?.required && <PasswordSignIn next={next} />}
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
