import { useTranslations } from 'next-intl'
import { type FormEvent, type ReactNode, useId, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Input } from '@/components/ui/input'

const MAX_SENTENCE_LENGTH = 2000

export function SentenceForm({ onDescribe }: { onDescribe(sentence: string): void }): ReactNode {
  const t = useTranslations('agents.templates.sentence')
  const [sentence, setSentence] = useState('')
  const id = useId()

  function submit(event: FormEvent): void {
    event.preventDefault()
    onDescribe(sentence)
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium text-sm">
        {t('label')}
      </label>
      <div className="flex gap-2">
        <Input
          id={id}
          aria-describedby={`${id}-hint`}
          value={sentence}
          onChange={({ target }) => setSentence(target.value)}
          maxLength={MAX_SENTENCE_LENGTH}
          autoComplete="off"
          required
        />
        <Button type="submit" variant="primary">
          {t('submit')}
        </Button>
      </div>
      <p id={`${id}-hint`} className="text-muted text-xs">
        {t('hint')}
      </p>
    </form>
  )
}
