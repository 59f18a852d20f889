import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { HeadersField } from '@/components/tool-servers/headers-field'
import { readHeadersText } from '@/components/tool-servers/headers-text'
import { Checkbox } from '@/components/ui/choice'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import type { EndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import type { AgentView } from '@/lib/subjects/agents/schemas'

const URL_NAMES = { a2a: 'a2a.cardUrl', http: 'http.url' } as const

interface FieldsProps {
  kind: EndpointKind
  /** The agent that is being edited. */
  agent?: AgentView
}

/** Undefined headers keep the stored ones. */
export function readAccess(data: FormData, kind: EndpointKind): { url: string; headers?: Record<string, string> } {
  const text = textOf(data, `${kind}.headers`).trim()
  const headers = text || data.has('removeHeaders') ? readHeadersText(text) : undefined
  return { url: textOf(data, URL_NAMES[kind]), headers }
}

export function AccessFields({ kind, agent }: FieldsProps): ReactNode {
  const t = useTranslations('endpoints.fields')
  const names = agent?.endpoint?.headerNames.join(', ')
  return (
    <>
      <Field name={URL_NAMES[kind]} label={t(kind)} hint={t(`${kind}Hint`)}>
        <Input type="url" defaultValue={agent?.endpoint?.url ?? ''} placeholder="https://" autoComplete="off" />
      </Field>
      <HeadersField name={`${kind}.headers`} label={t('headers')} hint={t('headersHint')} storedNames={names} />
    </>
  )
}

/** What the admin vouches for. */
export function PromiseFields({ kind, agent }: FieldsProps): ReactNode {
  const t = useTranslations('endpoints.fields')
  return (
    <>
      <Checkbox
        name="scheduledStart"
        label={t('scheduledStart')}
        hint={t('scheduledStartHint', { active: agent?.schedules.active ?? 0 })}
        defaultChecked={agent?.endpoint?.scheduledStart}
      />
      {kind === 'http' && (
        <Checkbox
          name="http.honoursKey"
          label={t('honoursKey')}
          hint={t('honoursKeyHint')}
          defaultChecked={agent?.endpoint?.honoursKey}
        />
      )}
    </>
  )
}
