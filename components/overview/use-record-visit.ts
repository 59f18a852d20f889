import { noop, throttle } from 'es-toolkit'
import { useEffect } from 'react'
import { perform } from '@/components/data/perform'
import { useWorkspace } from '@/components/data/use-workspace'
import { MINUTE } from '@/lib/base/time'

const SIGNS_OF_A_READER = ['visibilitychange', 'pointermove', 'pointerdown', 'keydown', 'wheel']

/** Tells Studio when somebody looks at the page. A tab that is left open over the weekend is not a visit. */
export function useRecordVisit(): void {
  const workspace = useWorkspace()
  useEffect(() => {
    const leaving = new AbortController()
    // If this is lost, the next visit only shows a little more.
    const record = throttle(() => perform(workspace, 'recordVisit', {}).catch(noop), MINUTE, { edges: ['leading'] })
    function look(): void {
      if (document.visibilityState === 'visible') record()
    }
    look()
    for (const sign of SIGNS_OF_A_READER)
      document.addEventListener(sign, look, { signal: leaving.signal, passive: true })
    return () => leaving.abort()
  }, [workspace])
}
