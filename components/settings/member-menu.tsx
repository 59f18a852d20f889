import { KeyRound, ShieldOff, UserCog, UserMinus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Confirm, FormDialog } from '@/components/ui/dialog'
import { textOf } from '@/components/ui/form'
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu'
import { lossesOn } from '@/lib/subjects/people/losses'
import type { MemberView } from '@/lib/subjects/people/schemas'
import { MemberLosses } from './member-losses'
import { ResetLink } from './reset-link'
import { RoleChoice } from './role-choice'

interface StepProps {
  member: MemberView
  onClose(): void
}

function heirOf(data: FormData): string | undefined {
  return textOf(data, 'handTo') || undefined
}

function ChangeRole({ member, onClose }: StepProps): ReactNode {
  const t = useTranslations('settings.people')
  const [base] = useState({ role: member.role })
  const [role, setRole] = useState(member.role)
  const change = useOperation('changeRole', { success: t('roleChanged') })
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t('roleOf', { name: member.name })}
      submitLabel={t('changeRole')}
      action={change}
      toInput={(data) => ({ id: member.id, role, handTo: heirOf(data), base })}
    >
      <RoleChoice defaultValue={base.role} onChange={setRole} />
      <MemberLosses member={member} losses={lossesOn(role)} refusal={change.error} />
    </FormDialog>
  )
}

function Remove({ member, onClose }: StepProps): ReactNode {
  const t = useTranslations('settings.people')
  const { id, name, isMe } = member
  const remove = useOperation('removeMember', { success: t('removed', { name }), goTo: () => (isMe ? '/' : undefined) })
  return (
    <FormDialog
      open
      danger
      onOpenChange={onClose}
      title={t('removeTitle', { name })}
      description={t('removeText')}
      submitLabel={t('remove')}
      action={remove}
      toInput={(data) => ({ id, handTo: heirOf(data) })}
    >
      <MemberLosses member={member} losses={lossesOn('removal')} refusal={remove.error} />
    </FormDialog>
  )
}

function ResetSecondFactor({ member: { id, name }, onClose }: StepProps): ReactNode {
  const t = useTranslations('signIn.secondFactor')
  return (
    <Confirm
      open
      danger
      onOpenChange={onClose}
      title={t('reset')}
      description={t('resetText', { name })}
      submitLabel={t('reset')}
      action={useOperation('resetSecondFactor', { success: t('wasReset') })}
      input={{ id }}
    />
  )
}

export function MemberMenu({ member }: { member: MemberView }): ReactNode {
  const t = useTranslations('settings.people')
  const factor = useTranslations('signIn.secondFactor')
  const [step, setStep] = useState<'role' | 'reset' | 'secondFactor' | 'remove'>()
  const { id, name, blocked } = member
  const close = (): void => setStep(undefined)
  return (
    <>
      <Menu label={t('actionsFor', { name })}>
        <MenuItem icon={<UserCog />} disabledReason={blocked.changeRole} onSelect={() => setStep('role')}>
          {t('changeRole')}
        </MenuItem>
        <MenuItem icon={<KeyRound />} disabledReason={blocked.resetPassword} onSelect={() => setStep('reset')}>
          {t('makeResetLink')}
        </MenuItem>
        {member.hasSecondFactor && (
          <MenuItem
            icon={<ShieldOff />}
            disabledReason={blocked.resetSecondFactor}
            onSelect={() => setStep('secondFactor')}
          >
            {factor('reset')}
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={<UserMinus />} disabledReason={blocked.remove} onSelect={() => setStep('remove')}>
          {t('remove')}
        </MenuItem>
      </Menu>
      {step === 'role' && <ChangeRole member={member} onClose={close} />}
      {step === 'secondFactor' && <ResetSecondFactor member={member} onClose={close} />}
      {step === 'remove' && <Remove member={member} onClose={close} />}
      {step === 'reset' && (
        <ResetLink
          open
          onOpenChange={close}
          operation="createResetLink"
          id={id}
          name={name}
          description={t('resetText', { name })}
          whyNot={blocked.resetPassword}
        />
      )}
    </>
  )
}
