'use client'

import { useTranslations } from 'next-intl'
import { QRCodeSVG } from 'qrcode.react'
import { type ReactNode, useState } from 'react'
import { useAccountStep } from '@/components/data/use-account-step'
import { CodeField, PasswordField } from '@/components/entry/fields'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { CopyBlock } from '@/components/ui/copy-block'
import { FormDialog } from '@/components/ui/dialog'
import { textOf, textsOf } from '@/components/ui/form'
import type { RecoveryCodes, Security } from '@/lib/server/runtime'

interface StepProps {
  hasPassword: boolean
  onClose(): void
}

function passwordOf(data: FormData): { password?: string } {
  return data.has('password') ? textsOf(data, ['password']) : {}
}

function proofOf(data: FormData): { password?: string; code: string } {
  return { ...passwordOf(data), code: textOf(data, 'code') }
}

function Codes({ codes }: RecoveryCodes): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <>
      <p role="status" className="text-sm">
        {t('recoveryText')}
      </p>
      <CopyBlock label={t('recoveryCodes')} text={codes.join('\n')} />
    </>
  )
}

function Begin({ hasPassword, onClose, onBegun }: StepProps & { onBegun(uri: string): void }): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t('setUp')}
      description={t('setUpText')}
      submitLabel={t('continue')}
      action={useAccountStep('beginSecondFactor')}
      toInput={passwordOf}
      onDone={({ uri }) => onBegun(uri)}
    >
      {hasPassword && <PasswordField />}
    </FormDialog>
  )
}

function Scan({ uri, onClose }: { uri: string; onClose(): void }): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t('setUp')}
      description={t('scan')}
      submitLabel={t('turnOn')}
      action={useAccountStep('confirmSecondFactor')}
      toInput={(data) => textsOf(data, ['code'])}
      showResult={(result) => <Codes {...result} />}
    >
      <QRCodeSVG value={uri} size={208} marginSize={4} title={t('qr')} className="self-center rounded-lg" />
      <CopyBlock label={t('key')} text={new URL(uri).searchParams.get('secret') ?? ''} />
      <CodeField autoFocus appOnly />
    </FormDialog>
  )
}

function Renew({ hasPassword, onClose }: StepProps): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t('renew')}
      description={t('renewText')}
      submitLabel={t('continue')}
      action={useAccountStep('renewRecoveryCodes')}
      toInput={proofOf}
      showResult={(result) => <Codes {...result} />}
    >
      {hasPassword && <PasswordField />}
      <CodeField />
    </FormDialog>
  )
}

function TurnOff({ hasPassword, onClose }: StepProps): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <FormDialog
      open
      danger
      onOpenChange={onClose}
      title={t('turnOffTitle')}
      description={t('turnOffText')}
      submitLabel={t('turnOff')}
      action={useAccountStep('turnOffSecondFactor', { success: t('turnedOff') })}
      toInput={proofOf}
    >
      {hasPassword && <PasswordField />}
      <CodeField />
    </FormDialog>
  )
}

/** The dialogs stand apart from the buttons, so that the recovery codes stay on show when the page is read again. */
export function SecondFactor({ security: { hasPassword, recoveryCodesLeft } }: { security: Security }): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  const [step, setStep] = useState<'begin' | { uri: string } | 'renew' | 'turnOff'>()
  const props = { hasPassword, onClose: () => setStep(undefined) }
  return (
    <Card className="flex flex-col gap-3">
      <p className="text-sm">{recoveryCodesLeft === null ? t('isOff') : t('isOn', { count: recoveryCodesLeft })}</p>
      <div className="flex flex-wrap gap-2">
        <Button onClick={() => setStep(recoveryCodesLeft === null ? 'begin' : 'renew')}>
          {t(recoveryCodesLeft === null ? 'setUp' : 'renew')}
        </Button>
        {recoveryCodesLeft !== null && <Button onClick={() => setStep('turnOff')}>{t('turnOff')}</Button>}
      </div>
      {step === 'begin' && <Begin {...props} onBegun={(uri) => setStep({ uri })} />}
      {typeof step === 'object' && <Scan uri={step.uri} onClose={props.onClose} />}
      {step === 'renew' && <Renew {...props} />}
      {step === 'turnOff' && <TurnOff {...props} />}
    </Card>
  )
}
