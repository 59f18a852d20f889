import { Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { FormFields } from '@/components/start-form/form-fields'
import { Button } from '@/components/ui/button'
import { Form } from '@/components/ui/form'
import { Markdown } from '@/components/ui/markdown'
import { Notice } from '@/components/ui/notice'
import { toInput, toValues } from '@/lib/forms/values'
import { type AnswerProps, useAnswer } from './use-answer'

export function FormAnswer({ runId, request }: AnswerProps<'form'>): ReactNode {
  const t = useTranslations('approvals.form')
  const answer = useAnswer(runId, request.id)
  const { form, blocked } = request
  const [values, setValues] = useState(() => toValues(form, request.input ?? {}))
  return (
    <Form
      action={answer}
      toInput={() => ({ input: toInput(form, values) })}
      footer={
        <Button
          type="submit"
          variant="primary"
          icon={<Send />}
          pending={answer.pending}
          disabledReason={blocked.answer}
        >
          {form.submitLabel ?? t('submit')}
        </Button>
      }
    >
      {form.document && (
        <article aria-label={form.document.title ?? t('document')} className="rounded-lg border bg-canvas p-3 text-sm">
          {form.document.title && <p className="wrap-anywhere mb-2 font-semibold">{form.document.title}</p>}
          <Markdown text={form.document.text} />
        </article>
      )}
      {form.document?.cut && <Notice tone="warning">{t('cut')}</Notice>}
      <FormFields
        fields={form.fields}
        path="input"
        values={values}
        onChange={(id, value) => setValues({ ...values, [id]: value })}
      />
    </Form>
  )
}
