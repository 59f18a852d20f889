import { difference, union } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { type ToolSelection, tickedOn } from '@/components/tool-servers/selection'
import { Badge } from '@/components/ui/badge'
import { Checkbox } from '@/components/ui/choice'
import { FieldGroup } from '@/components/ui/field'
import { namesTool, qualifiedName } from '@/lib/subjects/tool-servers/tool-names'

interface HeldToolsProps {
  /** The tools that the agent may call. */
  selection: ToolSelection
  required: string[]
  onChange(required: string[]): void
}

/** Chooses an agent's `approval.required` among the tools that it may call. */
export function HeldTools({ selection, required, onChange }: HeldToolsProps): ReactNode {
  const t = useTranslations()
  const { data } = useRead('listToolServers', {})
  const servers = (data?.items ?? []).filter(({ name }) => selection.toolServers.includes(name))
  const tools = servers.flatMap((server) =>
    server.tools
      .filter(({ name }) => tickedOn(server, selection).includes(name))
      .map(({ name, annotations }) => ({
        key: qualifiedName(server.name, name),
        entries: required.filter((entry) => namesTool(entry, server.name, name)),
        label: servers.length > 1 ? qualifiedName(server.name, name) : name,
        readOnly: annotations.readOnlyHint,
      })),
  )
  // Such as the tools of a server that only studio.yaml declares. They are listed so that they can be unticked.
  const others = difference(
    required,
    tools.flatMap(({ entries }) => entries),
  )
  const held = [...tools.flatMap(({ key, entries }) => (entries.length > 0 ? key : [])), ...others]
  const toggle = (key: string): void => onChange(held.includes(key) ? difference(held, [key]) : union(held, [key]))
  if (tools.length + others.length === 0) return null
  return (
    <FieldGroup name="approval" label={t('approvals.held.label')} hint={t('approvals.held.hint')}>
      <div className="wrap-anywhere flex max-h-80 flex-col gap-2.5 overflow-y-auto rounded-md border p-3">
        {[...others.map((key) => ({ key, label: key, readOnly: false })), ...tools].map(({ key, label, readOnly }) => (
          <Checkbox
            key={key}
            checked={held.includes(key)}
            onChange={() => toggle(key)}
            label={
              <>
                {t('approvals.held.tool', { name: label })}{' '}
                {readOnly && <Badge>{t('toolServers.tools.readOnly')}</Badge>}
              </>
            }
          />
        ))}
      </div>
    </FieldGroup>
  )
}
