import type { Studio } from '@/lib/context/studio'
import { type Draft, writeDrafts } from './sql'

const WRITE_EVERY_MS = 500
/** With more than this to write, jobs take turns, so many long answers slow their pages and not the database. */
const MAX_CHARACTERS_PER_WRITE = 128 * 1024

/** Shows every node what this node's models are writing. A reply that ends before the next write costs nothing. */
export interface DraftWriter {
  /** Notes that the job's draft has changed. It is read only when its turn to be written comes. */
  update(runId: string, read: () => Draft): void
  discard(runId: string): void
}

export function createDraftWriter({ db, clock, log }: Studio, closing: AbortSignal): DraftWriter {
  const changed = new Map<string, () => Draft>()
  let writing = false

  function takeTurn(): Draft[] {
    const drafts: Draft[] = []
    let room = MAX_CHARACTERS_PER_WRITE
    for (const [runId, read] of changed) {
      const draft = read()
      changed.delete(runId)
      drafts.push(draft)
      room -= draft.answer?.length ?? 0
      if (room <= 0) break
    }
    return drafts
  }

  async function keepWriting(): Promise<void> {
    writing = true
    while (changed.size > 0 && !closing.aborted) {
      await clock.sleep(WRITE_EVERY_MS, closing)
      if (changed.size === 0) break
      await writeDrafts(db, takeTurn()).catch((err: unknown) => log.warn({ err }, 'Drafts could not be stored'))
    }
    writing = false
  }

  return {
    update(runId, read) {
      changed.set(runId, read)
      if (!writing) void keepWriting()
    },
    discard: (runId) => void changed.delete(runId),
  }
}
