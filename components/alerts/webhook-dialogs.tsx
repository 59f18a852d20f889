import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { Button } from '@/components/ui/button'
import { Checkbox, RadioGroup } from '@/components/ui/choice'
import { CopyBlock } from '@/components/ui/copy-block'
import { Dialog, FormDialog } from '@/components/ui/dialog'
import { Disclosure } from '@/components/ui/disclosure'
import { EditDialog } from '@/components/ui/edit-dialog'
import { Field, FieldGroup } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import { formatOfUrl, WEBHOOK_FORMATS } from '@/lib/subjects/alerts/webhook-formats'
import type { WebhookList, WebhookView } from '@/lib/workflows/notifications/schemas'

type Format = WebhookView['format']
type Scope = WebhookView['scope']

function readFields(data: FormData, storedKinds = [...ALERT_KINDS]): Pick<WebhookView, 'name' | 'scope' | 'kinds'> {
  const scope = (textOf(data, 'scope') || 'none') as Scope
  const kinds = scope === 'none' ? storedKinds : ALERT_KINDS.filter((kind) => data.getAll('kinds').includes(kind))
  return { name: textOf(data, 'name'), scope, kinds }
}

function ReceiverFields({ webhook, defaultFormat }: { webhook?: WebhookView; defaultFormat?: Format }): ReactNode {
  const t = useTranslations('inbox.webhooks')
  const [format, setFormat] = useState(defaultFormat)
  return (
    <>
      <Field name="name" label={t('name')}>
        <Input defaultValue={webhook?.name} autoComplete="off" />
      </Field>
      <Field name="url" label={t('url')} hint={webhook ? t('urlKeep', { host: webhook.host }) : t('urlHint')}>
        <Input
          type="url"
          placeholder="https://"
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => setFormat(formatOfUrl(event.target.value) ?? format)}
        />
      </Field>
      {!webhook && (
        <RadioGroup<Format>
          name="format"
          label={t('format')}
          value={format}
          onChange={setFormat}
          options={WEBHOOK_FORMATS.map((value) => ({
            value,
            label: t(`formats.${value}`),
            hint: t(`formatHints.${value}`),
          }))}
        />
      )}
    </>
  )
}

function AlertFields({ webhook, blocked }: { webhook?: WebhookView; blocked: WebhookList['blocked'] }): ReactNode {
  const t = useTranslations('inbox.webhooks')
  const kindLabel = useTranslations('inbox.kind')
  const [scope, setScope] = useState(webhook?.scope ?? 'mine')
  const kinds = webhook?.kinds ?? [...ALERT_KINDS]
  const mayHearAll = !blocked.wholeWorkspace || webhook?.scope === 'workspace'
  const scopes: Scope[] = mayHearAll ? ['mine', 'workspace', 'none'] : ['mine', 'none']
  return (
    <>
      <RadioGroup<Scope>
        name="scope"
        label={t('alerts')}
        value={scope}
        onChange={setScope}
        options={scopes.map((value) => ({ value, label: t(`scopeChoices.${value}`) }))}
      />
      {scope !== 'none' && (
        <Disclosure summary={t('chooseKinds')} defaultOpen={kinds.length < ALERT_KINDS.length}>
          <FieldGroup name="kinds" label={t('kinds')}>
            <div className="grid gap-2 sm:grid-cols-2">
              {ALERT_KINDS.map((kind) => (
                <Checkbox
                  key={kind}
                  name="kinds"
                  value={kind}
                  label={kindLabel(kind)}
                  defaultChecked={kinds.includes(kind)}
                />
              ))}
            </div>
          </FieldGroup>
        </Disclosure>
      )}
    </>
  )
}

interface AddWebhookProps extends Pick<WebhookList, 'blocked'> {
  /** For a schedule's editor, where the new webhook carries results and receives no alert. */
  forResults?: boolean
  onAdded?(webhook: WebhookView): void
}

export function AddWebhook({ blocked, forResults, onAdded }: AddWebhookProps): ReactNode {
  const t = useTranslations('inbox.webhooks')
  const create = useOperation('createWebhook', { success: t('added') })
  const [secret, setSecret] = useState<string | null>(null)
  return (
    <>
      <FormDialog
        title={t('add')}
        trigger={
          <Button
            {...(forResults ? { size: 'sm' } : { variant: 'primary' })}
            icon={<Plus />}
            disabledReason={blocked.add}
          >
            {t('add')}
          </Button>
        }
        action={create}
        submitLabel={t('submit')}
        toInput={(data) => ({
          ...readFields(data),
          url: textOf(data, 'url'),
          format: textOf(data, 'format') as Format,
        })}
        onDone={({ secret, ...webhook }) => {
          setSecret(secret)
          onAdded?.(webhook)
        }}
      >
        <ReceiverFields defaultFormat={forResults ? 'slack' : 'standard'} />
        {!forResults && <AlertFields blocked={blocked} />}
      </FormDialog>
      <Dialog
        title={t('secret.title')}
        description={t('secret.text')}
        open={secret !== null}
        onOpenChange={() => setSecret(null)}
      >
        <CopyBlock label={t('secret.title')} text={secret ?? ''} />
        <Button variant="primary" className="self-end" onClick={() => setSecret(null)}>
          {t('secret.done')}
        </Button>
      </Dialog>
    </>
  )
}

interface EditWebhookProps extends Pick<WebhookList, 'blocked'> {
  webhook: WebhookView
  open: boolean
  onOpenChange(open: boolean): void
}

export function EditWebhook({ webhook, blocked, ...state }: EditWebhookProps): ReactNode {
  const t = useTranslations()
  const update = useOperation('updateWebhook', { success: t('inbox.webhooks.saved') })
  return (
    <EditDialog
      subject={webhook}
      {...state}
      title={t('inbox.webhooks.editTitle')}
      action={update}
      submitLabel={t('ui.save')}
      toInput={(data, { id, name, scope, kinds }) => ({
        id,
        ...readFields(data, kinds),
        url: textOf(data, 'url').trim() || undefined,
        base: { name, scope, kinds },
      })}
    >
      {(opened) => (
        <>
          <ReceiverFields webhook={opened} />
          <AlertFields webhook={opened} blocked={blocked} />
          <FieldGroup label={t('inbox.webhooks.id')} hint={t('inbox.webhooks.idHint')}>
            <CopyBlock label={t('inbox.webhooks.id')} text={opened.id} />
          </FieldGroup>
        </>
      )}
    </EditDialog>
  )
}
