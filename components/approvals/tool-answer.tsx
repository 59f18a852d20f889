import { Check, Pencil, Undo2, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { refuse } from '@/components/data/refuse'
import { Button } from '@/components/ui/button'
import { Form } from '@/components/ui/form'
import type { Failure } from '@/lib/base/result'
import type { GivenAnswer } from '@/lib/subjects/runs/requests/schemas'
import { type ArgumentDraft, readArguments } from './argument-draft'
import { ArgumentEditor } from './argument-editor'
import { ArgumentList } from './argument-list'
import { NoteField } from './note-field'
import { type AnswerProps, useAnswer } from './use-answer'

export function ToolAnswer({ runId, request }: AnswerProps<'tool'>): ReactNode {
  const t = useTranslations('approvals')
  const answer = useAnswer(runId, request.id)
  const [note, setNote] = useState('')
  // A request that is open again starts from the arguments that were approved before.
  const [draft, setDraft] = useState<ArgumentDraft | null>(
    request.input && { json: JSON.stringify(request.input, null, 2) },
  )
  const { blocked } = request

  function approval(): GivenAnswer | Failure {
    const reading = draft && readArguments(request.arguments, draft)
    if (reading && 'field' in reading) return refuse(reading.field, t('tool.notJson', { cause: reading.cause }))
    return { approve: true, input: reading?.input, note }
  }

  return (
    <Form
      action={answer}
      toInput={approval}
      footer={
        <>
          <Button
            type="submit"
            variant="primary"
            icon={<Check />}
            pending={answer.pending}
            disabledReason={blocked.answer}
          >
            {t(draft ? 'tool.approveChanged' : 'approve')}
          </Button>
          <Button
            icon={<X />}
            pending={answer.pending}
            disabledReason={blocked.reject}
            onClick={() => answer.submit({ approve: false, note })}
          >
            {t('reject')}
          </Button>
          <Button
            variant="ghost"
            icon={draft ? <Undo2 /> : <Pencil />}
            disabledReason={blocked.answer}
            onClick={() => setDraft(draft ? null : { edits: new Map() })}
          >
            {t(draft ? 'tool.undo' : 'tool.change')}
          </Button>
        </>
      }
    >
      {draft ? (
        <ArgumentEditor asked={request.arguments} draft={draft} onChange={setDraft} />
      ) : (
        <ArgumentList values={request.arguments} />
      )}
      {!blocked.reject && <NoteField value={note} onChange={setNote} hint={t('request.noteHint')} />}
    </Form>
  )
}
