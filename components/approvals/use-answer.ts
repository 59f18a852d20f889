import { useTranslations } from 'next-intl'
import { perform } from '@/components/data/perform'
import { type Action, useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { useToast } from '@/components/ui/toast'
import type { Failure, Result } from '@/lib/base/result'
import type { GivenAnswer, RequestView } from '@/lib/subjects/runs/requests/schemas'
import type { RunDetail } from '@/lib/subjects/runs/schemas'

export interface AnswerProps<Kind extends RequestView['kind']> {
  runId: string
  request: Extract<RequestView, { kind: Kind }>
}

/** Sends an answer, or shows the refusal of one that could not even be put together. */
export function useAnswer(id: string, requestId: string): Action<GivenAnswer | Failure, RunDetail> {
  const t = useTranslations('approvals.sent')
  const workspace = useWorkspace()
  const toast = useToast()

  async function send(answer: GivenAnswer | Failure): Promise<Result<RunDetail>> {
    if ('ok' in answer) return answer
    const result = await perform(workspace, 'answerRequest', { ...answer, id, requestId })
    // The request is settled, so its form is about to leave the page, and the refusal with it.
    if (!result.ok && result.status === 409) toast({ text: result.error.message, tone: 'danger' })
    return result
  }

  return useAction(send, {
    success: ({ settledRequests }) =>
      t('text', { state: settledRequests.find((each) => each.id === requestId)?.state ?? '' }),
  })
}
