import { uniq } from 'es-toolkit'
import { Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { Form } from '@/components/ui/form'
import { Textarea } from '@/components/ui/input'
import { NoteField } from './note-field'
import { type AnswerProps, useAnswer } from './use-answer'

export function QuestionAnswer({ runId, request }: AnswerProps<'question'>): ReactNode {
  const t = useTranslations('approvals')
  const answer = useAnswer(runId, request.id)
  const [text, setText] = useState(String(request.input?.answer ?? ''))
  const [note, setNote] = useState('')
  const { call, blocked } = request
  const choices = uniq(request.choices ?? [])
  const button = { pending: answer.pending, disabledReason: blocked.answer }
  return (
    <Form
      action={answer}
      toInput={() => ({ input: text, note })}
      footer={
        <>
          {choices.map((choice) => (
            <Button
              key={choice}
              {...button}
              className="wrap-anywhere h-auto min-h-8 max-w-full whitespace-normal py-1 text-left"
              onClick={() => answer.submit({ input: choice, note })}
            >
              {call ? t('question.tookPlace', { choice }) : choice}
            </Button>
          ))}
          {choices.length === 0 && (
            <Button type="submit" variant="primary" icon={<Send />} {...button}>
              {t('question.send')}
            </Button>
          )}
          <Button variant="ghost" {...button} onClick={() => answer.submit({ approve: false, note })}>
            {t(call ? 'question.unknown' : 'question.decline')}
          </Button>
        </>
      }
    >
      {choices.length === 0 && !blocked.answer && (
        <Field label={t('question.answer')} name="input">
          <Textarea value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
      )}
      {!blocked.answer && <NoteField value={note} onChange={setNote} hint={t('request.noteHint')} />}
    </Form>
  )
}
