import { isEqual } from 'es-toolkit'
import { usePathname, useSearchParams } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { useToast } from '@/components/ui/toast'
import { parseDraft, storeDraft, storedText, useDraftKey } from './draft-storage'

export interface Keeping {
  /** Changes when the whole draft is replaced. As the form's key, it resets the controls that hold their own text. */
  formKey: number
  unsaved: boolean
  /** When the changes that were found on opening had been made. */
  restoredAt: string | null
  /** Whether the browser refused to store the changes. */
  failed: boolean
  /** Goes back to what the page opened with. */
  discard(): void
  /** Call it before leaving a draft that is saved or given up. */
  forget(): void
}

interface KeptDraft<Draft> extends Keeping {
  draft: Draft
  change(changes: Partial<Draft> | ((draft: Draft) => Partial<Draft>)): void
}

interface State<Draft> extends Pick<Keeping, 'formKey' | 'restoredAt'> {
  draft: Draft
  /** When it was last changed in this tab. */
  changedAt?: string
}

/**
 * An editor's state, kept in the browser under the page's address until it is saved. So a link, Back, a reload or
 * closing the tab loses nothing. Each tab goes on with its own changes, and those of the last one left are kept.
 */
export function useKeptDraft<Draft extends object>(initial: Draft): KeptDraft<Draft> {
  const t = useTranslations('editor.kept')
  const toast = useToast()
  const [address] = useState([usePathname(), useSearchParams().toString()].filter(Boolean).join('?'))
  const key = useDraftKey(address)
  // Held as it was on opening, since a dialog inside the form reads the page again.
  const [opened] = useState(initial)
  const [state, setState] = useState<State<Draft>>({ draft: opened, formKey: 0, restoredAt: null })
  const [failed, setFailed] = useState(false)
  const forgotten = useRef(false)
  const { draft, changedAt, formKey, restoredAt } = state
  const unsaved = !isEqual(draft, opened)

  useLayoutEffect(() => {
    const kept = parseDraft<{ draft: Draft; at: string }>(storedText(key))
    if (kept) setState({ draft: { ...opened, ...kept.draft }, formKey: 1, restoredAt: kept.at })
  }, [key, opened])

  const store = useEffectEvent(() => {
    if (changedAt && !forgotten.current) setFailed(!storeDraft(key, unsaved ? { draft, at: changedAt } : null))
  })
  // Another tab may have saved its own draft of this page meanwhile, and so removed this one.
  const beforeClosing = useEffectEvent((event: Event) => {
    if (!unsaved || forgotten.current) return
    store()
    if (failed) event.preventDefault()
  })
  const afterLeaving = useEffectEvent(() => {
    if (!unsaved || forgotten.current || failed) return
    store()
    toast({ text: t('left'), tone: 'info', link: { href: address, label: t('resume') } })
  })

  useEffect(() => {
    if (state.changedAt) store()
  }, [state])

  useEffect(() => {
    const listener = (event: Event): void => beforeClosing(event)
    addEventListener('beforeunload', listener)
    return () => {
      removeEventListener('beforeunload', listener)
      afterLeaving()
    }
  }, [])

  return {
    ...{ draft, formKey, unsaved, restoredAt, failed },
    change(changes) {
      const at = new Date().toISOString()
      setState((old) => ({
        ...old,
        draft: { ...old.draft, ...(typeof changes === 'function' ? changes(old.draft) : changes) },
        changedAt: at,
      }))
    },
    discard() {
      storeDraft(key, null)
      setState({ draft: opened, formKey: formKey + 1, restoredAt: null })
    },
    forget() {
      forgotten.current = true
      storeDraft(key, null)
    },
  }
}
