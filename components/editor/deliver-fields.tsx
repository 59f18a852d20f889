'use client'

import { uniqBy, xor } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { AddWebhook } from '@/components/alerts/webhook-dialogs'
import { useRead } from '@/components/data/use-read'
import { Checkbox, RadioGroup } from '@/components/ui/choice'
import { Field, FieldGroup } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { MAX_PAGE_SIZE } from '@/lib/base/page-size'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import type { DeliverDraft } from './deliver-draft'

const WHEN: DeliverDraft['when'][] = ['always', 'news']

type Choice = ScheduleView['deliverWebhooks'][number] & { restriction?: string | null }

interface DeliverFieldsProps {
  value: DeliverDraft
  onChange(value: DeliverDraft): void
  /** The webhooks that the schedule has already, which may be another person's. */
  stored?: ScheduleView['deliverWebhooks']
}

/** Who gets a schedule's result, and when. Refusals show under the names `deliver.emails` and `deliver.webhookIds`. */
export function DeliverFields({ value, onChange, stored = [] }: DeliverFieldsProps): ReactNode {
  const t = useTranslations('results.fields')
  const formatLabel = useTranslations('inbox.webhooks.formats')
  const { data: webhooks } = useRead('listWebhooks', { limit: MAX_PAGE_SIZE })
  const { data: email } = useRead('getAlertEmail', {})
  const [added, setAdded] = useState<Choice[]>([])
  // A webhook that was deleted stays listed once it is unticked, so that the list does not shift under the pointer.
  const [initialIds] = useState(value.webhookIds)
  const choices = uniqBy<Choice, string>([...(webhooks?.items ?? []), ...added, ...stored], ({ id }) => id)
  const deletedIds = webhooks ? initialIds.filter((id) => !choices.some((choice) => choice.id === id)) : []

  function checkbox(id: string, label: string, hint: string): ReactNode {
    const toggle = (): void => onChange({ ...value, webhookIds: xor(value.webhookIds, [id]) })
    return (
      <Checkbox
        key={id}
        value={id}
        label={label}
        hint={hint}
        checked={value.webhookIds.includes(id)}
        onChange={toggle}
      />
    )
  }

  function add(webhook: Choice): void {
    setAdded([...added, webhook])
    onChange({ ...value, webhookIds: [...value.webhookIds, webhook.id] })
  }

  return (
    <>
      <Field name="deliver.emails" label={t('emails')} hint={t('emailsHint')} optional>
        <Textarea
          rows={2}
          inputMode="email"
          autoCapitalize="off"
          spellCheck={false}
          placeholder="team@example.com"
          value={value.emails}
          onChange={(event) => onChange({ ...value, emails: event.target.value })}
        />
      </Field>
      {email?.unavailable && value.emails.trim() && <Notice tone="warning">{email.unavailable}</Notice>}
      <FieldGroup name="deliver.webhookIds" label={t('webhooks')}>
        {choices.map(({ id, name, format, restriction }) =>
          checkbox(id, name, [formatLabel(format), restriction].filter(Boolean).join(' · ')),
        )}
        {deletedIds.map((id) => checkbox(id, t('deletedWebhook'), t('deletedWebhookHint')))}
        <div>{webhooks && <AddWebhook forResults blocked={webhooks.blocked} onAdded={add} />}</div>
      </FieldGroup>
      <RadioGroup
        name="deliver.when"
        label={t('when')}
        value={value.when}
        onChange={(when) => onChange({ ...value, when })}
        options={WHEN.map((when) => ({ value: when, label: t(`${when}.label`), hint: t(`${when}.hint`) }))}
      />
    </>
  )
}
