'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Button } from '@/components/ui/button'
import { Form, textsOf } from '@/components/ui/form'
import { EntryCard } from './entry-card'
import { CodeField, WideSubmit } from './fields'

export function ChallengeForm({ email, next }: { email: string; next: string }): ReactNode {
  const t = useTranslations('signIn')
  const answer = useAccountStep('answerChallenge', { goTo: () => next })
  const signOut = useAccountStep('signOut')
  return (
    <EntryCard title={t('challenge.title')} text={t('challenge.text', { email })}>
      <Form
        action={answer}
        toInput={(data) => textsOf(data, ['code'])}
        footer={<WideSubmit pending={answer.pending}>{t('title')}</WideSubmit>}
      >
        <CodeField autoFocus />
      </Form>
      <p className="text-muted text-sm">{t('challenge.lost')}</p>
      <Button pending={signOut.pending} onClick={() => signOut.run({})}>
        {t('challenge.restart')}
      </Button>
    </EntryCard>
  )
}
