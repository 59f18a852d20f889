import { KeyRound, UserCog, UserMinus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { OwnerField } from '@/components/missions/owner-field'
import { Confirm, FormDialog } from '@/components/ui/dialog'
import { textOf } from '@/components/ui/form'
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu'
import { Time } from '@/components/ui/time'
import type { MemberView } from '@/lib/people/schemas'
import { RoleChoice } from './role-choice'
import { ShownOnce } from './shown-once'

interface StepProps {
  member: MemberView
  onClose(): void
}

function HeirField({ member: { id, name, soleMissionCount: count } }: { member: MemberView }): ReactNode {
  const t = useTranslations('settings.people')
  return count > 0 && <OwnerField name="handTo" label={t('heir')} hint={t('heirHint', { name, count })} except={[id]} />
}

function heirOf(data: FormData): string | undefined {
  return textOf(data, 'handTo') || undefined
}

function ChangeRole({ member, onClose }: StepProps): ReactNode {
  const t = useTranslations('settings.people')
  const [role, setRole] = useState(member.role)
  const change = useOperation('changeRole', { success: t('roleChanged') })
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t('roleOf', { name: member.name })}
      submitLabel={t('changeRole')}
      action={change}
      toInput={(data) => ({ id: member.id, role, handTo: heirOf(data) })}
    >
      <RoleChoice defaultValue={member.role} onChange={setRole} />
      {role === 'viewer' && <HeirField member={member} />}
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
      <HeirField member={member} />
    </FormDialog>
  )
}

function ResetLink({ member: { id, name }, onClose }: StepProps): ReactNode {
  const t = useTranslations('settings')
  return (
    <Confirm
      open
      onOpenChange={onClose}
      title={t('people.resetLink')}
      description={t('people.resetText', { name })}
      submitLabel={t('invitations.create')}
      action={useOperation('createResetLink')}
      input={{ id }}
      showResult={({ link, expiresAt }) => (
        <ShownOnce label={t('people.resetLink')} secret={link}>
          {t.rich('people.resetLinkText', { name, time: () => <Time value={expiresAt} /> })}
        </ShownOnce>
      )}
    />
  )
}

export function MemberMenu({ member }: { member: MemberView }): ReactNode {
  const t = useTranslations('settings.people')
  const [step, setStep] = useState<'role' | 'reset' | 'remove'>()
  const { name, blocked } = member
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
        <MenuSeparator />
        <MenuItem danger icon={<UserMinus />} disabledReason={blocked.remove} onSelect={() => setStep('remove')}>
          {t('remove')}
        </MenuItem>
      </Menu>
      {step === 'role' && <ChangeRole member={member} onClose={close} />}
      {step === 'remove' && <Remove member={member} onClose={close} />}
      {step === 'reset' && <ResetLink member={member} onClose={close} />}
    </>
  )
}
