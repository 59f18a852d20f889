import { difference, union } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { Input } from '@/components/ui/input'
import type { ListedTool } from '@/lib/subjects/tool-servers/schemas'

const MAX_TOOLS_WITHOUT_SEARCH = 12

interface ToolChecklistProps {
  tools: ListedTool[]
  /** By name. One that is not among the tools is listed too, so that it can be unticked. */
  ticked: string[]
  onChange(ticked: string[]): void
}

export function ToolChecklist({ tools, ticked, onChange }: ToolChecklistProps): ReactNode {
  const t = useTranslations('toolServers.tools')
  const [search, setSearch] = useState('')
  const wanted = search.trim().toLowerCase()
  const shown = tools.filter(({ name, title, description }) =>
    [name, title, description].some((text) => text?.toLowerCase().includes(wanted)),
  )
  const namesOf = (some: ListedTool[]): string[] => some.map(({ name }) => name)
  const gone = difference(ticked, namesOf(tools))
  const toggle = (name: string, on: boolean): void => onChange(on ? [...ticked, name] : difference(ticked, [name]))
  // The buttons leave alone what the search hides.
  const tickOnly = (some: ListedTool[]): void => onChange(union(difference(ticked, namesOf(shown)), namesOf(some)))
  const readOnly = shown.filter(({ annotations }) => annotations.readOnlyHint)

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2 empty:hidden">
        {tools.length > MAX_TOOLS_WITHOUT_SEARCH && (
          <Input
            type="search"
            aria-label={t('search')}
            placeholder={t('search')}
            className="flex-1 basis-40"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
            // Enter would submit the form around the list.
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
        )}
        {tools.length > 1 && (
          <>
            <Button size="sm" onClick={() => tickOnly(shown)}>
              {t('tickAll')}
            </Button>
            {readOnly.length > 0 && (
              <Button size="sm" onClick={() => tickOnly(readOnly)}>
                {t('tickReadOnly')}
              </Button>
            )}
            <Button size="sm" onClick={() => tickOnly([])}>
              {t('tickNone')}
            </Button>
          </>
        )}
      </div>
      <div className="wrap-anywhere flex max-h-80 flex-col gap-2.5 overflow-y-auto rounded-md border p-3">
        {gone.map((name) => (
          <Checkbox
            key={name}
            checked
            onChange={() => toggle(name, false)}
            label={
              <>
                {name} <Badge tone="warning">{t('gone')}</Badge>
              </>
            }
          />
        ))}
        {shown.map(({ name, description, annotations }) => (
          <Checkbox
            key={name}
            checked={ticked.includes(name)}
            onChange={(event) => toggle(name, event.target.checked)}
            hint={description}
            label={
              <>
                {name} {annotations.readOnlyHint && <Badge>{t('readOnly')}</Badge>}
              </>
            }
          />
        ))}
        {shown.length + gone.length === 0 && <p className="text-muted text-sm">{t('none')}</p>}
      </div>
    </div>
  )
}
