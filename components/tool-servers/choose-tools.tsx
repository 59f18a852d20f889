import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { RadioGroup } from '@/components/ui/choice'
import { FormDialog } from '@/components/ui/dialog'
import type { ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { ToolChecklist } from './tool-checklist'

/** Mount it to open it. It holds the server as it was then, which is the edit's `base`. */
export function ChooseTools({ server, onClose }: { server: ToolServerView; onClose(): void }): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateToolServer', { success: t('toolServers.saved') })
  const [{ id, name, tools, allowedTools }] = useState(server)
  const [ticked, setTicked] = useState(allowedTools ?? tools.map((tool) => tool.name))
  const [mode, setMode] = useState<'ticked' | 'all'>(allowedTools ? 'ticked' : 'all')
  return (
    <FormDialog
      wide
      open
      onOpenChange={onClose}
      title={t('toolServers.tools.title', { name })}
      action={update}
      submitLabel={t('ui.save')}
      toInput={() => ({ id, allowedTools: mode === 'all' ? null : ticked, base: { allowedTools } })}
    >
      <RadioGroup<typeof mode>
        name="allowedTools"
        label={t('toolServers.tools.label')}
        value={mode}
        onChange={setMode}
        options={[
          { value: 'ticked', label: t('toolServers.tools.ticked'), hint: t('toolServers.tools.tickedHint') },
          { value: 'all', label: t('toolServers.tools.all') },
        ]}
      />
      <ToolChecklist
        tools={tools}
        ticked={mode === 'all' ? tools.map((tool) => tool.name) : ticked}
        onChange={(names) => {
          setTicked(names)
          setMode('ticked')
        }}
      />
    </FormDialog>
  )
}
