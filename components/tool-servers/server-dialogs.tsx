import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { CopyBlock } from '@/components/ui/copy-block'
import { FormDialog } from '@/components/ui/dialog'
import { Disclosure } from '@/components/ui/disclosure'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import type { OAuthClient, ToolServerList, ToolServerView } from '@/lib/subjects/tool-servers/schemas'
import { HeadersField } from './headers-field'
import { readHeadersText } from './headers-text'

/** Undefined keeps the stored ones. */
function readHeaders(data: FormData): Record<string, string> | undefined {
  const text = textOf(data, 'headers').trim()
  return text || data.has('removeHeaders') ? readHeadersText(text) : undefined
}

/** Undefined keeps the stored client, and null removes it. */
function readClient(data: FormData, stored?: ToolServerView): OAuthClient | null | undefined {
  const clientId = textOf(data, 'oauthClient.clientId').trim()
  const clientSecret = textOf(data, 'oauthClient.clientSecret').trim() || undefined
  const moved = textOf(data, 'url').trim() !== stored?.url
  if (clientSecret) return { clientId, clientSecret }
  if (!clientId) return stored?.oauthClientId ? null : undefined
  return clientId === stored?.oauthClientId && !moved ? undefined : { clientId }
}

function ServerFields({ server, redirectUrl }: { server?: ToolServerView; redirectUrl: string }): ReactNode {
  const t = useTranslations('toolServers.fields')
  const names = server?.headerNames.join(', ')
  return (
    <>
      <Field name="name" label={t('name')} hint={server?.blocked.rename}>
        <Input defaultValue={server?.name} readOnly={Boolean(server?.blocked.rename)} autoComplete="off" />
      </Field>
      <Field name="url" label={t('url')} hint={t('urlHint')}>
        <Input type="url" defaultValue={server?.url ?? ''} placeholder="https://" autoComplete="off" />
      </Field>
      <HeadersField name="headers" label={t('headers')} hint={t('headersHint')} storedNames={names} />
      <Disclosure summary={t('client')} defaultOpen={Boolean(server?.oauthClientId)}>
        <div className="flex flex-col gap-3">
          <p className="text-muted text-xs">{t('clientHint')}</p>
          <CopyBlock label={t('redirectUrl')} text={redirectUrl} />
          <Field name="oauthClient.clientId" label={t('clientId')}>
            <Input defaultValue={server?.oauthClientId ?? ''} autoComplete="off" spellCheck={false} />
          </Field>
          <Field
            name="oauthClient.clientSecret"
            label={t('clientSecret')}
            optional
            hint={server?.oauthClientId && t('clientSecretKept')}
          >
            <Input type="password" autoComplete="new-password" />
          </Field>
        </div>
      </Disclosure>
    </>
  )
}

interface AddProps {
  list: ToolServerList
  /** On the page whose main action this is. */
  primary?: boolean
  onAdded(server: ToolServerView): void
}

export function AddToolServer({ list, primary, onAdded }: AddProps): ReactNode {
  const t = useTranslations('toolServers')
  const create = useOperation('createToolServer', { success: t('added') })
  return (
    <FormDialog
      title={t('add')}
      trigger={
        <Button variant={primary ? 'primary' : undefined} icon={<Plus />} disabledReason={list.blocked.add}>
          {t('add')}
        </Button>
      }
      action={create}
      submitLabel={t('submit')}
      toInput={(data) => ({
        name: textOf(data, 'name'),
        url: textOf(data, 'url'),
        headers: readHeaders(data),
        oauthClient: readClient(data),
      })}
      onDone={onAdded}
    >
      <ServerFields redirectUrl={list.redirectUrl} />
    </FormDialog>
  )
}

interface EditProps {
  server: ToolServerView
  redirectUrl: string
  open: boolean
  onOpenChange(open: boolean): void
}

export function EditToolServer({ server, redirectUrl, ...state }: EditProps): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateToolServer', { success: t('toolServers.saved') })
  return (
    <EditDialog
      subject={server}
      {...state}
      title={t('toolServers.editTitle')}
      action={update}
      submitLabel={t('ui.save')}
      toInput={(data, opened) => ({
        id: opened.id,
        name: textOf(data, 'name'),
        url: textOf(data, 'url'),
        headers: readHeaders(data),
        oauthClient: readClient(data, opened),
        base: { name: opened.name, url: opened.url ?? undefined },
      })}
    >
      {(opened) => <ServerFields server={opened} redirectUrl={redirectUrl} />}
    </EditDialog>
  )
}
