'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Button, ButtonLink } from '@/components/ui/button'
import { Form, textOf } from '@/components/ui/form'
import { TextLink } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import type { InvitationPreview, Result, SsoOffer } from '@/lib/server/runtime'
import { EntryCard } from './entry-card'
import { EmailField, NameField, PasswordField, WideSubmit } from './fields'
import { landingPath } from './landing'
import { OneTimeLink } from './one-time-link'
import { OrDivider, SsoLink } from './sso-link'

interface Terms {
  token: string
  minPasswordLength: number
  sso: SsoOffer | null
}

type StepProps = Terms & { invitation: InvitationPreview }

function pathOf(token: string): string {
  return `/invite?${new URLSearchParams({ token })}`
}

function Accept({ token, minPasswordLength, sso, invitation }: StepProps): ReactNode {
  const t = useTranslations('signIn.invite')
  const accept = useAccountStep('acceptInvitation', { goTo: landingPath })
  const { invitedBy, email, needs, resetBy } = invitation
  return (
    <>
      {sso && needs === 'create' && (
        <>
          <SsoLink sso={sso} next={pathOf(token)} />
          <OrDivider />
        </>
      )}
      <Form
        action={accept}
        toInput={(data) => ({
          token,
          ...(needs === 'create' && { name: textOf(data, 'name') }),
          ...(needs !== 'none' && { password: textOf(data, 'password') }),
        })}
        footer={<WideSubmit pending={accept.pending}>{t('submit')}</WideSubmit>}
      >
        <EmailField known={email} />
        {needs === 'create' && <NameField />}
        {needs === 'create' && <PasswordField minLength={minPasswordLength} />}
        {needs === 'password' && <PasswordField label={t('existingPassword')} />}
      </Form>
      {needs === 'password' && (
        <p className="wrap-anywhere text-muted text-sm">
          {t.rich(`forgot.${resetBy}`, { invitedBy, email, link: (text) => <TextLink href="/reset">{text}</TextLink> })}
        </p>
      )}
    </>
  )
}

function SignInFirst({ token, sso, invitation: { email, signedInAs } }: StepProps): ReactNode {
  const t = useTranslations('signIn')
  const next = pathOf(token)
  const signInPath = `/sign-in?${new URLSearchParams({ next })}`
  const signOut = useAccountStep('signOut', { goTo: () => signInPath })
  return (
    <>
      <p className="wrap-anywhere text-sm">{t('invite.signInFirst', { email })}</p>
      {signedInAs ? (
        <Button variant="primary" className="h-9" pending={signOut.pending} onClick={() => signOut.run({})}>
          {t('invite.switchAccount')}
        </Button>
      ) : sso?.required ? (
        <SsoLink sso={sso} next={next} />
      ) : (
        <ButtonLink variant="primary" className="h-9" href={signInPath}>
          {t('title')}
        </ButtonLink>
      )}
    </>
  )
}

export function InvitationForm({ check, ...terms }: Terms & { check: Result<InvitationPreview> }): ReactNode {
  const t = useTranslations('signIn.invite')
  return (
    <OneTimeLink check={check}>
      {(invitation) => {
        const { workspaceName, invitedBy, role, email, needs, signedInAs } = invitation
        const Step = needs === 'sign_in' ? SignInFirst : Accept
        return (
          <EntryCard title={t('join', { workspaceName })} text={t('text', { invitedBy, role })}>
            {signedInAs && (
              <Notice tone="warning" className="wrap-anywhere">
                {t('otherAccount', { current: signedInAs, email })}
              </Notice>
            )}
            <Step {...terms} invitation={invitation} />
          </EntryCard>
        )
      }}
    </OneTimeLink>
  )
}
