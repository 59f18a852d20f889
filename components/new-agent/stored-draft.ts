import { useMemo, useSyncExternalStore } from 'react'
import type { AgentValues } from '@/components/agents/agent-values'
import { parseDraft, storeDraft, storedText, useDraftKey } from '@/components/data/draft-storage'
import type { Draft as ScheduleDraft } from '@/components/editor/draft'
import type { ChosenMission } from '@/components/editor/mission-field'
import type { TemplateName } from './templates'

/** All that the flow holds. It has no secret: keys and addresses go straight to the server, from their own dialogs. */
export interface AgentDraft {
  /** The server knows the draft by this, so trying or saving again makes no second agent. */
  id: string
  template: TemplateName
  name: string
  taskPrompt: string
  values: AgentValues
  scheduled: boolean
  schedule: ScheduleDraft
  /** Left out, the server picks the admin's default mission. */
  mission?: ChosenMission
  /** Whether it began as a sentence whose timing was not understood, and nobody has set one since. */
  timingUnread?: boolean
  /** The latest try. */
  runId: string | null
}

export interface DraftStore {
  /** Undefined until the browser has been asked, and null if it holds none. */
  draft: AgentDraft | null | undefined
  replace(draft: AgentDraft | null): void
  change(changesTo: (draft: AgentDraft) => Partial<AgentDraft>): void
}

function subscribe(onChange: () => void): () => void {
  addEventListener('storage', onChange)
  return () => removeEventListener('storage', onChange)
}

/** Keeps the draft in the browser, so that it outlives a reload or a sign-in elsewhere, and every tab shows the same. */
export function useStoredDraft(): DraftStore {
  const key = useDraftKey('new-agent')
  const text = useSyncExternalStore<string | null | undefined>(
    subscribe,
    () => storedText(key),
    () => undefined,
  )

  function change(changesTo: (draft: AgentDraft) => Partial<AgentDraft>): void {
    const current = parseDraft<AgentDraft>(storedText(key))
    if (current) storeDraft(key, { ...current, ...changesTo(current) })
  }

  const draft = useMemo(() => (text === undefined ? text : parseDraft<AgentDraft>(text)), [text])
  return { draft, replace: (whole) => storeDraft(key, whole), change }
}
