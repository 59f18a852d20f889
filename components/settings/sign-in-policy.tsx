'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Card, Section } from '@/components/ui/card'
import { Switch } from '@/components/ui/choice'
import { Description, DescriptionList } from '@/components/ui/description-list'
import type { SignInPolicy } from '@/lib/subjects/people/schemas'

export function SignInSettings({ policy }: { policy: SignInPolicy }): ReactNode {
  const t = useTranslations('signIn.policy')
  const format = useFormatter()
  const update = useOperation('updateSignInPolicy', {
    success: ({ requireSecondFactor }) => t(requireSecondFactor ? 'required' : 'notRequired'),
  })
  const { sso } = policy
  return (
    <Section title={t('title')}>
      <Card className="flex flex-col gap-4">
        <Switch
          label={t('require')}
          hint={t('requireHint', { count: policy.membersWithoutSecondFactor })}
          checked={policy.requireSecondFactor}
          onCheckedChange={(requireSecondFactor) => update.run({ requireSecondFactor })}
        />
        <DescriptionList>
          <Description term={t('sso')}>
            {t('ssoState', { state: sso ? (sso.required ? 'required' : 'optional') : 'none' })}
          </Description>
          {sso && (
            <>
              <Description term={t('domains')}>{format.list(sso.domains) || t('anyDomain')}</Description>
              <Description term={t('newcomers')}>{t('newcomerRole', { role: sso.newcomerRole ?? 'none' })}</Description>
            </>
          )}
        </DescriptionList>
      </Card>
    </Section>
  )
}
