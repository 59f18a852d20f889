import { useEffect } from 'react'

const CONTAINERS = 'section, [role=dialog], [role=menu], main'
const ITEMS = 'tr, li, article'
/** Dialogs and menus give the focus back by themselves, just after they close. */
const GRACE_MS = 50

/** Where the focus can go if this control vanishes, nearest first: the rows beside its own, then what holds it. */
function fallbacksOf(control: HTMLElement): Element[] {
  const fallbacks: (Element | null)[] = [control]
  for (let holder = control.parentElement; holder; holder = holder.parentElement) {
    if (holder.matches(ITEMS)) fallbacks.push(holder, holder.nextElementSibling, holder.previousElementSibling)
    else if (holder.matches(CONTAINERS)) fallbacks.push(holder)
  }
  return fallbacks.filter((each) => each !== null)
}

function focusOn(element: HTMLElement): void {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1
    element.addEventListener('blur', () => element.removeAttribute('tabindex'), { once: true })
  }
  element.focus({ preventScroll: true })
}

/** Keeps the focus nearby when the control that has it vanishes, as "End the freeze" or a row's "Delete" does. */
export function useKeepFocus(): void {
  useEffect(() => {
    let latest: Element[] = []
    // A dialog lies outside the page, and may vanish together with the button that opened it.
    let inPage: Element[] = []
    let timer: number | undefined

    function note({ target }: FocusEvent): void {
      if (!(target instanceof HTMLElement)) return
      latest = fallbacksOf(target)
      if (target.closest('main')) inPage = latest
    }

    function restore(): void {
      if (document.activeElement !== document.body) return
      const nearest = [...latest, ...inPage].find((element) => element.isConnected) ?? document.querySelector('main')
      if (nearest instanceof HTMLElement) focusOn(nearest)
      else latest = []
    }

    const observer = new MutationObserver(() => {
      if (latest[0]?.isConnected !== false) return
      clearTimeout(timer)
      timer = window.setTimeout(restore, GRACE_MS)
    })
    observer.observe(document.body, { childList: true, subtree: true })
    document.addEventListener('focusin', note)
    return () => {
      observer.disconnect()
      document.removeEventListener('focusin', note)
      clearTimeout(timer)
    }
  }, [])
}
