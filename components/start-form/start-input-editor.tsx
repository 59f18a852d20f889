'use client'

import { omit } from 'es-toolkit'
import { Braces, TextCursorInput } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Textarea } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import type { JsonObject } from '@/lib/base/schemas'
import { fillInput } from '@/lib/forms/placeholders'
import type { Form } from '@/lib/forms/schema'
import { FormFields } from './form-fields'
import { draftOf, fitsForm, formFor, strayEntries, toJson, valuesOf } from './input-draft'
import { PlaceholderPreview, type PreviewedRun, type SecretScope, WithPlaceholders } from './placeholders'
import type { StartInput } from './use-start-input'

interface StartInputEditorProps extends SecretScope {
  input: StartInput
  run?: PreviewedRun
}

/** The agent's own form, or JSON when it has none or the person prefers it. Placeholders are previewed for `run`. */
export function StartInputEditor({ input, run = {}, ...scope }: StartInputEditorProps): ReactNode {
  const { view, draft } = input
  if (!view) return <Skeleton className="h-32" />
  const form = formFor(view.form, draft)
  return (
    <div className="flex flex-col gap-4">
      {view.notice && <Notice tone="warning">{view.notice}</Notice>}
      <PlaceholderPreview run={run} {...scope}>
        {form ? <AsForm form={form} {...input} /> : <AsJson form={view.form} {...input} />}
      </PlaceholderPreview>
    </div>
  )
}

function AsForm({ form, draft, setDraft, result }: StartInput & { form: Form }): ReactNode {
  const t = useTranslations('editor.input')
  const values = valuesOf(form, draft)
  return (
    <>
      {form.fields.length === 0 && <p className="text-muted text-sm">{t('noFields')}</p>}
      <FormFields
        fields={form.fields}
        path="input"
        values={values}
        onChange={(id, value) => setDraft({ ...draft, edits: { ...draft.edits, [id]: value } })}
      />
      <StrayEntries
        entries={strayEntries(form.fields, draft.base, values)}
        onRemove={(key) => setDraft({ ...draft, base: omit(draft.base, [key]) })}
      />
      <Button
        variant="ghost"
        size="sm"
        icon={<Braces />}
        className="-ml-2 self-start"
        onClick={() => result.ok && setDraft({ ...draft, json: toJson(result.value) })}
      >
        {t('asJson')}
      </Button>
    </>
  )
}

function StrayEntries({ entries, onRemove }: { entries: JsonObject; onRemove(key: string): void }): ReactNode {
  const t = useTranslations('editor.input')
  const keys = Object.keys(entries)
  if (keys.length === 0) return null
  return (
    <Notice tone="warning">
      <p>{t('stray', { count: keys.length })}</p>
      <ul className="mt-1.5 flex flex-col gap-1">
        {keys.map((key) => (
          <li key={key} className="flex items-center gap-3">
            <code className="min-w-0 truncate text-xs">
              {key}: {JSON.stringify(entries[key])}
            </code>
            <Button size="sm" aria-label={t('removeKey', { key })} onClick={() => onRemove(key)}>
              {t('remove')}
            </Button>
          </li>
        ))}
      </ul>
    </Notice>
  )
}

function AsJson({ form, draft, setDraft, result }: StartInput & { form: Form | null }): ReactNode {
  const t = useTranslations('editor.input')
  const misfit = form && result.ok && !fitsForm(form.fields, result.value) ? t('misfit') : null
  const text = draft.json ?? toJson(draft.base)
  const setText = (json: string): void => setDraft({ ...draft, json })
  return (
    <>
      <Field label={t('json')} name="input" hint={form ? misfit : t('noForm')}>
        <WithPlaceholders
          value={text}
          onChange={setText}
          fill={(values) => (result.ok ? toJson(fillInput(result.value, values)) : result.error.message)}
        >
          <Textarea
            rows={8}
            spellCheck={false}
            autoCapitalize="off"
            className="font-mono"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </WithPlaceholders>
      </Field>
      {form && (
        <Button
          variant="ghost"
          size="sm"
          icon={<TextCursorInput />}
          className="-ml-2 self-start"
          disabledReason={result.ok ? misfit : result.error.message}
          onClick={() => result.ok && setDraft(draftOf(result.value))}
        >
          {t('asForm')}
        </Button>
      )}
    </>
  )
}
