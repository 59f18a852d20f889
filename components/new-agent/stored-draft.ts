import { useMemo, useSyncExternalStore } from 'react'
import type { AgentValues } from '@/components/agents/agent-values'
import { useWorkspace } from '@/components/data/use-workspace'
import type { Draft as ScheduleDraft } from '@/components/editor/draft'
import { useViewer } from '@/components/frame/viewer'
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
  const key = `new-agent ${useViewer().id} ${useWorkspace()}`
  const text = useSyncExternalStore<string | null | undefined>(
    subscribe,
    () => localStorage.getItem(key),
    () => undefined,
  )

  function replace(draft: AgentDraft | null): void {
    if (draft) localStorage.setItem(key, JSON.stringify(draft))
    else localStorage.removeItem(key)
    // The browser tells only the other tabs.
    dispatchEvent(new StorageEvent('storage', { key }))
  }

  function change(changesTo: (draft: AgentDraft) => Partial<AgentDraft>): void {
    const current: AgentDraft | null = JSON.parse(localStorage.getItem(key) ?? 'null')
    if (current) replace({ ...current, ...changesTo(current) })
  }

  const draft = useMemo(() => (typeof text === 'string' ? (JSON.parse(text) as AgentDraft) : text), [text])
  return { draft, replace, change }
}
