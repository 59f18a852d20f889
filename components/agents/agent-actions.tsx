import { Archive, ArchiveRestore, Copy, KeyRound, Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { EditEndpoint } from '@/components/endpoints/edit-endpoint'
import { RenewSecret } from '@/components/endpoints/signing-secret'
import { Button } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu'
import type { AgentView } from '@/lib/subjects/agents/schemas'

/** What an admin can do with an agent that does not register by itself. */
export function AgentMenu({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.manage')
  const path = `/w/${useWorkspace()}/agents/${encodeURIComponent(agent.name)}`
  const [retiring, setRetiring] = useState(false)
  const [dialog, setDialog] = useState<'edit' | 'renew'>()
  const endpoints = useTranslations('endpoints')
  const retire = useOperation('retireAgent', { success: t('retired') })
  const { edit, manage } = agent.can
  return (
    <>
      <Menu label={t('more')}>
        {agent.kind === 'builtin' ? (
          <>
            <MenuItem icon={<Pencil />} href={`${path}/edit`} disabledReason={edit.whyNot}>
              {t('edit')}
            </MenuItem>
            <MenuItem icon={<Copy />} href={`${path}/copy`} disabledReason={manage.whyNot}>
              {t('copy')}
            </MenuItem>
          </>
        ) : (
          <MenuItem icon={<Pencil />} disabledReason={edit.whyNot} onSelect={() => setDialog('edit')}>
            {t('edit')}
          </MenuItem>
        )}
        {agent.kind === 'http' && (
          <MenuItem icon={<KeyRound />} disabledReason={manage.whyNot} onSelect={() => setDialog('renew')}>
            {endpoints('secret.renew')}
          </MenuItem>
        )}
        {agent.startable && (
          <>
            <MenuSeparator />
            <MenuItem icon={<Archive />} danger disabledReason={edit.whyNot} onSelect={() => setRetiring(true)}>
              {t('retire')}
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === 'edit' && <EditEndpoint agent={agent} onClose={() => setDialog(undefined)} />}
      {dialog === 'renew' && <RenewSecret agent={agent} onClose={() => setDialog(undefined)} />}
      <Confirm
        danger
        open={retiring}
        onOpenChange={setRetiring}
        title={t('retireTitle', { name: agent.displayName })}
        description={t('retireText', { active: agent.schedules.active })}
        submitLabel={t('retire')}
        action={retire}
        input={{ name: agent.name }}
      />
    </>
  )
}

export function RestoreButton({ agent }: { agent: AgentView }): ReactNode {
  const t = useTranslations('agents.manage')
  const restore = useOperation('restoreAgent', { success: t('restored', { paused: agent.schedules.paused }) })
  return (
    <Button
      size="sm"
      icon={<ArchiveRestore />}
      pending={restore.pending}
      disabledReason={agent.can.edit.whyNot}
      onClick={() => restore.run({ name: agent.name })}
    >
      {t('restore')}
    </Button>
  )
}
