import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { DurationInput } from '@/components/editor/number-inputs'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf, textsOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import type { InputOf } from '@/lib/server/runtime'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { AccessFields, PromiseFields, readAccess } from './endpoint-fields'

function toEdit(data: FormData, opened: AgentView, timeout: number | null): InputOf<'updateAgent'> {
  const { name, displayName, description, timeoutSeconds, address, endpoint } = opened
  const had = { url: endpoint?.url ?? undefined, origin: address ?? undefined }
  const base = { displayName, description, timeoutSeconds, scheduledStart: endpoint?.scheduledStart }
  const edit = {
    name,
    ...textsOf(data, ['displayName', 'description']),
    timeoutSeconds: timeout,
    scheduledStart: data.has('scheduledStart'),
  }
  if (opened.kind === 'http') {
    const http = { ...readAccess(data, 'http'), honoursKey: data.has('http.honoursKey') }
    return { ...edit, http, base: { ...base, http: { url: had.url, honoursKey: endpoint?.honoursKey } } }
  }
  const { url: cardUrl, headers } = readAccess(data, 'a2a')
  const typed = textOf(data, 'a2a.origin').trim() || undefined
  // An origin that was left as it was belongs to the former card.
  const origin = cardUrl !== had.url && typed === had.origin ? undefined : typed
  return {
    ...edit,
    a2a: { cardUrl, headers, origin },
    base: { ...base, a2a: { cardUrl: had.url, origin: had.origin } },
  }
}

export function EditEndpoint({ agent, onClose }: { agent: AgentView; onClose(): void }): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateAgent', { success: t('agents.manage.saved') })
  const [timeoutSeconds, setTimeoutSeconds] = useState<number | null>(agent.timeoutSeconds)
  const kind = agent.kind === 'a2a' ? 'a2a' : 'http'
  return (
    <EditDialog
      open
      wide
      subject={agent}
      onOpenChange={onClose}
      title={t('agents.manage.editTitle')}
      description={t('endpoints.editText')}
      action={update}
      submitLabel={t('ui.save')}
      toInput={(data, opened) => toEdit(data, opened, timeoutSeconds)}
    >
      {(opened) => (
        <>
          <Field name="displayName" label={t('agents.fields.name')}>
            <Input defaultValue={opened.displayName} autoComplete="off" />
          </Field>
          <Field name="description" label={t('agents.fields.description')} optional>
            <Input defaultValue={opened.description} autoComplete="off" />
          </Field>
          <AccessFields kind={kind} agent={opened} />
          {kind === 'a2a' && (
            <Field name="a2a.origin" label={t('endpoints.fields.origin')} hint={t('endpoints.fields.originHint')}>
              <Input type="url" defaultValue={opened.address ?? ''} autoComplete="off" />
            </Field>
          )}
          <Field name="timeoutSeconds" label={t('agents.facts.timeout')}>
            <DurationInput
              label={t('agents.facts.timeout')}
              defaultValue={opened.timeoutSeconds}
              onChange={setTimeoutSeconds}
            />
          </Field>
          <PromiseFields kind={kind} agent={opened} />
        </>
      )}
    </EditDialog>
  )
}
