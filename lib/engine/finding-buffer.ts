import { noop } from 'es-toolkit'
import type { Finding, Recorder } from '@/lib/workflows/execution/recorder'

/** Holds a burst's answers until its requests have left, since reading and storing them costs more than sending. */
export interface FindingBuffer {
  add(finding: Finding): void
  /** Passes what it holds to the recorder, and from then on passes each finding at once. */
  release(): void
  /** Resolves once all that was passed on so far is stored, and rejects if any of it could not be. */
  stored(): Promise<unknown>
}

export function createFindingBuffer(recorder: Recorder): FindingBuffer {
  let held: Finding[] | null = []
  const storing: Promise<void>[] = []

  function store(finding: Finding): void {
    const promise = recorder(finding)
    // This only avoids an unhandled rejection until `stored` is awaited.
    promise.catch(noop)
    storing.push(promise)
  }

  return {
    add(finding) {
      if (held) held.push(finding)
      else store(finding)
    },
    release() {
      held?.forEach(store)
      held = null
    },
    stored: () => Promise.all(storing),
  }
}
