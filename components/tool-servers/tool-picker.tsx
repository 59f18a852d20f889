'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { Checkbox } from '@/components/ui/choice'
import { FieldGroup } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/base/time'
import type { ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { requiredAfter, type Server, type ToolSelection, tickedOn, withTicks } from './selection'
import { AddToolServer } from './server-dialogs'
import { ServerNotice } from './server-notice'
import { ToolChecklist } from './tool-checklist'

interface ToolPickerProps {
  value: ToolSelection
  /** The tools that need approval, which follow the ticks. */
  required: string[]
  onChange(value: ToolSelection, required: string[]): void
}

/** Chooses an agent's `toolServers` and `tools`. A server can be added, and signed in to, without leaving the page. */
export function ToolPicker({ value, required, onChange }: ToolPickerProps): ReactNode {
  const t = useTranslations('toolServers.picker')
  // Read again and again, since a sign-in ends in another tab.
  const { data: list, error } = useRead('listToolServers', {}, { everyMs: 3 * SECOND })
  const servers = list?.items ?? []
  const unknown = list ? value.toolServers.filter((name) => !servers.some((server) => server.name === name)) : []

  function tick(server: Server, ticked: string[] | null): void {
    const next = withTicks(value, servers, server.name, ticked)
    onChange(
      next.toolServers.length + next.tools.length > 0 ? next : { toolServers: [] },
      requiredAfter(value, required, servers, server, ticked),
    )
  }
  const choose = (server: ToolServerView): void => tick(server, tickedOn(server, { toolServers: [] }))

  return (
    <FieldGroup name="tools" label={t('label')} hint={!value.tools && value.toolServers.length > 0 && t('everyTool')}>
      {!list && error && <Notice tone="warning">{t('unavailable')}</Notice>}
      {list && servers.length === 0 && <p className="text-muted text-sm">{t('empty')}</p>}
      {servers.map((server) => {
        const chosen = value.toolServers.includes(server.name)
        const allowed = server.tools.filter((tool) => tool.allowed)
        const ticked = tickedOn(server, value)
        const count = chosen && server.listedAt && t('count', { ticked: ticked.length, count: allowed.length })
        return (
          <div key={server.id} className="flex flex-col gap-2">
            <Checkbox
              label={server.name}
              hint={[server.host, count].filter(Boolean).join(' · ')}
              checked={chosen}
              onChange={() => (chosen ? tick(server, null) : choose(server))}
            />
            {chosen && (
              <div className="flex flex-col gap-2 pb-2 pl-6.5">
                <ServerNotice server={server} newTab />
                {server.listedAt && (
                  <ToolChecklist tools={allowed} ticked={ticked} onChange={(names) => tick(server, names)} />
                )}
              </div>
            )}
          </div>
        )
      })}
      {unknown.map((name) => (
        <Checkbox
          key={name}
          label={name}
          hint={t('unknown')}
          checked
          onChange={() => tick({ name, tools: [] }, null)}
        />
      ))}
      {list && (
        <div>
          <AddToolServer list={list} onAdded={choose} />
        </div>
      )}
    </FieldGroup>
  )
}
