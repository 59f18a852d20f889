import { Check, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ReviewFacts, useReview } from '@/components/runs/review-actions'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Form } from '@/components/ui/form'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { NoteField } from './note-field'
import { KindBadge } from './request-kind'

/** Approves or rejects a whole run in place, with no dialog between. */
export function RunReview({ run }: { run: RunDetail }): ReactNode {
  const t = useTranslations('approvals')
  const { approve, reject } = useReview(run.id)
  const [note, setNote] = useState('')
  const { id, expiresAt, blocked } = run
  return (
    <Card className="flex flex-col gap-3 border-warning/50">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <KindBadge kind="run" />
        {expiresAt && (
          <p className="text-muted text-xs">
            {t.rich('request.expires', { time: () => <Time value={expiresAt} format="relative" /> })}
          </p>
        )}
      </div>
      {blocked.review && <Notice tone="neutral">{blocked.review}</Notice>}
      <Form
        action={approve}
        toInput={() => ({ id, note })}
        footer={
          <>
            <Button
              type="submit"
              variant="primary"
              icon={<Check />}
              pending={approve.pending}
              disabledReason={blocked.review}
            >
              {t('approve')}
            </Button>
            <Button
              icon={<X />}
              pending={reject.pending}
              disabledReason={blocked.review}
              onClick={() => reject.run({ id, note })}
            >
              {t('reject')}
            </Button>
          </>
        }
      >
        <ReviewFacts run={run} />
        {!blocked.review && <NoteField value={note} onChange={setNote} hint={t('noteHint')} />}
      </Form>
    </Card>
  )
}
