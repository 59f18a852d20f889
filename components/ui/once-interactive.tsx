'use client'

import { type ReactNode, useSyncExternalStore } from 'react'

const subscribeToNothing = (): (() => void) => () => {}

/** Leaves its children out of the server's HTML. It is for controls, which do nothing until the page's scripts run. */
export function OnceInteractive({ fallback, children }: { fallback?: ReactNode; children: ReactNode }): ReactNode {
  const interactive = useSyncExternalStore(
    subscribeToNothing,
    () => true,
    () => false,
  )
  return interactive ? children : fallback
}
