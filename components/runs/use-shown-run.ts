import { useRouter, useSearchParams } from 'next/navigation'
import { startTransition, useCallback, useOptimistic, useRef } from 'react'

const PARAMETER = 'run'

interface ShownRun {
  id: string | null
  show(id: string): void
  /** Also turns the list to the page that this cursor begins, or to the first. */
  showOnPage(id: string, cursor: string | undefined): void
  close(): void
}

function addressWith(id: string | null): URL {
  const address = new URL(location.href)
  if (id) address.searchParams.set(PARAMETER, id)
  else address.searchParams.delete(PARAMETER)
  return address
}

/**
 * The run in the side panel, which the address names. Opening adds one entry to the history, so Back closes the panel
 * however many runs were read in it. Next follows the browser's own history calls without asking the server again.
 */
export function useShownRun(): ShownRun {
  const router = useRouter()
  const addedEntry = useRef(false)
  // Next takes a moment to follow, and a key pressed meanwhile must act on the new run.
  const [id, showAtOnce] = useOptimistic(useSearchParams().get(PARAMETER))

  const show = useCallback(
    (next: string) => {
      const isOpen = new URLSearchParams(location.search).has(PARAMETER)
      addedEntry.current ||= !isOpen
      startTransition(() => {
        showAtOnce(next)
        history[isOpen ? 'replaceState' : 'pushState'](null, '', addressWith(next))
      })
    },
    [showAtOnce],
  )

  function showOnPage(next: string, cursor: string | undefined): void {
    const address = addressWith(next)
    if (cursor) address.searchParams.set('cursor', cursor)
    else address.searchParams.delete('cursor')
    // Closing must now stay on the new page, and not go back to the one where the panel was opened.
    addedEntry.current = false
    startTransition(() => {
      showAtOnce(next)
      router.replace(address.pathname + address.search, { scroll: false })
    })
  }

  function close(): void {
    if (addedEntry.current) history.back()
    else history.replaceState(null, '', addressWith(null))
    // Going back takes a moment, and a second Escape must not leave the page.
    addedEntry.current = false
  }

  return { id, show, showOnPage, close }
}
