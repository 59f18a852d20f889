import { findKey } from 'es-toolkit'
import { Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ApprovalFields, approvalOf } from '@/components/approvals/approval-fields'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { readWholeNumber } from '@/components/editor/draft'
import { Button } from '@/components/ui/button'
import { Checkbox, RadioGroup } from '@/components/ui/choice'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import type { InputOf } from '@/lib/server/runtime'
import { costSettingsOf, LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import type { AgentView } from '@/lib/subjects/agents/schemas'

type Edit = InputOf<'updateAgent'>

/** Viewers start nothing, whatever this says. */
const STARTING_ROLES = ['admin', 'member'] as const

/** What the form has no control for at the moment goes back as it was read. */
function editOf(data: FormData, agent: AgentView): Edit {
  const { name, ownLimits, maxCostPerRun, tokenPrice, enabled, permissions, approval } = agent
  const roles = [...data.getAll('role').map(String), ...(permissions.trigger?.includes('viewer') ? ['viewer'] : [])]
  return {
    name,
    limits: Object.fromEntries(LIMIT_NAMES.map((limit) => [limit, readWholeNumber(textOf(data, `limits.${limit}`))])),
    ...Object.fromEntries(costSettingsOf(agent).map((setting) => [setting, textOf(data, setting).trim() || null])),
    enabled: data.has('enabled'),
    permissions: { trigger: data.get('permissions') === 'roles' ? roles : null },
    approval: approvalOf(data, approval),
    base: { limits: ownLimits, maxCostPerRun, tokenPrice, enabled, permissions, approval },
  }
}

function LimitFields({ agent }: { agent: AgentView }): ReactNode {
  const { ownLimits, systemLimits } = agent
  const t = useTranslations('agents.guards')
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      {LIMIT_NAMES.map((limit) => (
        <Field key={limit} name={`limits.${limit}`} label={t(`limits.${limit}.label`)} hint={t(`limits.${limit}.hint`)}>
          <Input
            inputMode="numeric"
            autoComplete="off"
            defaultValue={ownLimits[limit] ?? ''}
            placeholder={t('systemValue', { value: systemLimits[limit] })}
          />
        </Field>
      ))}
      {costSettingsOf(agent).map((setting) => (
        <Field key={setting} name={setting} label={t(`${setting}.label`)} hint={t(`${setting}.hint`)}>
          <Input inputMode="decimal" autoComplete="off" defaultValue={agent[setting] ?? ''} />
        </Field>
      ))}
    </div>
  )
}

function TriggerFields({ trigger }: AgentView['permissions']): ReactNode {
  const t = useTranslations('agents.guards')
  const roleName = useTranslations('ui.role')
  const [who, setWho] = useState(trigger ? 'roles' : 'owners')
  const options = [
    { value: 'owners', label: t('ownersAndAdmins') },
    { value: 'roles', label: t('onlyRoles'), hint: t('onlyRolesHint') },
  ]
  return (
    <div className="flex flex-col gap-2">
      <RadioGroup name="permissions" label={t('trigger')} options={options} value={who} onChange={setWho} />
      {who === 'roles' && (
        <div className="flex gap-6 pl-6.5">
          {STARTING_ROLES.map((role) => (
            <Checkbox
              key={role}
              name="role"
              value={role}
              label={roleName(role)}
              defaultChecked={trigger?.includes(role) ?? role === 'admin'}
            />
          ))}
        </div>
      )}
    </div>
  )
}

export function EditGuards({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.guards')
  const ui = useTranslations('ui')
  const workspace = useWorkspace()
  const update = useAction(
    async (edit: Edit) => {
      const unreadable = findKey(edit.limits ?? {}, Number.isNaN)
      if (unreadable) return refuse(`limits.${unreadable}`, t('notANumber'))
      return perform(workspace, 'updateAgent', edit)
    },
    { success: t('saved') },
  )
  return (
    <EditDialog
      subject={agent}
      wide
      title={t('title')}
      description={t('text')}
      trigger={
        <Button size="sm" icon={<Pencil />} disabledReason={agent.can.manage.whyNot}>
          {t('edit')}
        </Button>
      }
      submitLabel={ui('save')}
      action={update}
      toInput={editOf}
    >
      {(opened) => (
        <>
          {agent.settingsNotice && <Notice>{agent.settingsNotice}</Notice>}
          <LimitFields agent={opened} />
          <hr />
          <TriggerFields {...opened.permissions} />
          <hr />
          <ApprovalFields agent={opened} />
          <hr />
          <Checkbox name="enabled" label={t('enabled')} hint={t('enabledHint')} defaultChecked={opened.enabled} />
        </>
      )}
    </EditDialog>
  )
}
