'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { Button, ButtonLink } from '@/components/ui/button'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Field } from '@/components/ui/field'
import { Form, textsOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { Select } from '@/components/ui/select'
import { Time } from '@/components/ui/time'
import type { DevicePreview, Result } from '@/lib/server/runtime'
import { EntryCard } from './entry-card'
import { WideSubmit } from './fields'

type Decision = 'approved' | 'denied'

function CodeForm({ code, error }: { code?: string; error?: string }): ReactNode {
  const t = useTranslations('signIn.device')
  return (
    <EntryCard title={t('title')} text={t('enter')}>
      <form className="flex flex-col gap-4">
        <Field name="code" label={t('code')} error={error}>
          <Input required autoComplete="off" autoCapitalize="characters" defaultValue={code} className="font-mono" />
        </Field>
        <WideSubmit pending={false}>{t('continue')}</WideSubmit>
      </form>
    </EntryCard>
  )
}

interface DecisionProps {
  device: DevicePreview
  /** The slug of the workspace that this browser had open last. */
  lastOpened?: string
  onDecided(how: Decision): void
}

function DecisionForm({ device, lastOpened, onDecided }: DecisionProps): ReactNode {
  const t = useTranslations('signIn.device')
  const { code, workspaces } = device
  const likely = workspaces.find(({ slug }) => slug === lastOpened || workspaces.length === 1)
  const approve = useAccountStep('approveDevice')
  const deny = useAccountStep('denyDevice')
  return (
    <EntryCard title={t('title')} text={t('check')}>
      <p className="rounded-lg bg-subtle py-3 text-center font-mono font-semibold text-2xl tracking-widest">{code}</p>
      <DescriptionList>
        <Description term={t('client')}>{device.clientName}</Description>
        <Description term={t('address')}>{device.address}</Description>
        <Description term={t('requested')}>
          <Time value={device.requestedAt} />
        </Description>
      </DescriptionList>
      <Form
        action={approve}
        toInput={(data) => ({ code, ...textsOf(data, ['workspace']) })}
        onDone={() => onDecided('approved')}
        footer={
          <>
            <Button
              className="flex-1"
              pending={deny.pending}
              onClick={async () => (await deny.run({ code })) === null && onDecided('denied')}
            >
              {t('deny')}
            </Button>
            <Button
              type="submit"
              variant="primary"
              className="flex-1"
              pending={approve.pending}
              disabledReason={workspaces.length === 0 ? t('noWorkspace') : null}
            >
              {t('approve')}
            </Button>
          </>
        }
      >
        {workspaces.length === 0 ? (
          <Notice tone="warning">{t('noWorkspace')}</Notice>
        ) : (
          <Field name="workspace" label={t('workspace')} hint={t('grants')}>
            <Select
              defaultValue={likely?.slug}
              placeholder={t('choose')}
              options={workspaces.map(({ slug, name }) => ({ value: slug, label: name }))}
            />
          </Field>
        )}
      </Form>
    </EntryCard>
  )
}

interface DeviceApprovalProps extends Pick<DecisionProps, 'lastOpened'> {
  code?: string
  /** Absent until a code has been given. */
  check?: Result<DevicePreview>
}

export function DeviceApproval({ code, check, lastOpened }: DeviceApprovalProps): ReactNode {
  const t = useTranslations('signIn.device')
  const [decision, setDecision] = useState<Decision>()
  if (decision) {
    return (
      <EntryCard title={t(`${decision}.title`)} text={t(`${decision}.text`)}>
        <ButtonLink href="/">{t('open')}</ButtonLink>
      </EntryCard>
    )
  }
  if (check?.ok) return <DecisionForm device={check.value} lastOpened={lastOpened} onDecided={setDecision} />
  return <CodeForm code={code} error={check?.error.message} />
}
