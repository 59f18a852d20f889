import { useTranslations } from 'next-intl'
import { refuse } from '@/components/data/refuse'
import { useRead } from '@/components/data/use-read'
import type { Result } from '@/lib/base/result'
import type { JsonObject } from '@/lib/base/schemas'
import type { AgentFormView } from '@/lib/subjects/agents/schemas'
import { type InputDraft, readInput } from './input-draft'

export interface StartInput {
  /** Undefined while the agent is being asked. */
  view: AgentFormView | undefined
  draft: InputDraft
  setDraft(draft: InputDraft): void
  /** What would be sent now. */
  result: Result<JsonObject>
}

export function useStartForm(agent: string | null, missionId: string | null): StartInput['view'] {
  const t = useTranslations('editor.input')
  const query = { name: agent ?? '', missionId: missionId ?? undefined }
  const { data, error, isPlaceholderData } = useRead('getAgentForm', query, { enabled: agent !== null })
  const unread = error ? { form: null, live: false, loadedAt: null, notice: error.message || t('noAnswer') } : undefined
  return isPlaceholderData ? undefined : (data ?? unread)
}

/** Reads what is typed into the agent's start form. */
export function useStartInput({ view, draft, setDraft }: Omit<StartInput, 'result'>): StartInput {
  const t = useTranslations('editor.input')

  function read(): Result<JsonObject> {
    if (!view) return refuse('input', t('stillLoading'))
    const reading = readInput(view.form, draft)
    return 'input' in reading
      ? { ok: true, value: reading.input }
      : refuse('input', t(reading.problem, { cause: reading.cause }))
  }

  return { view, draft, setDraft, result: read() }
}
