const watchersBySignal = new WeakMap<AbortSignal, Set<() => void>>()

/** One signal may serve a whole burst, and adding a listener for each request costs more than writing it. */
export function watchersOf(signal: AbortSignal): Set<() => void> {
  const known = watchersBySignal.get(signal)
  if (known) return known
  const watchers = new Set<() => void>()
  watchersBySignal.set(signal, watchers)
  signal.addEventListener('abort', () => {
    for (const watcher of watchers) watcher()
  })
  return watchers
}
