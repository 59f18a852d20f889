import { useEffect, useState } from 'react'
import { type ReadError, useRead } from '@/components/data/use-read'
import { SECOND } from '@/lib/base/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isUnderWay } from '@/lib/subjects/runs/states'

const EVERY_MS = 3 * SECOND
/** While a model may be writing, the run is read more often than other pages are. */
const DRAFT_EVERY_MS = SECOND

export function useLiveRun(id: string, initial?: RunDetail): { run?: RunDetail; error: ReadError | null } {
  const [writing, setWriting] = useState(false)
  const { data, error } = useRead('getRun', { id }, { initial, everyMs: writing ? DRAFT_EVERY_MS : EVERY_MS })
  // The previous run's answer stays in place while another is fetched.
  const run = data?.id === id.toLowerCase() ? data : undefined
  const mayWrite = run !== undefined && run.model !== null && isUnderWay(run.state) && run.requests.length === 0
  useEffect(() => setWriting(mayWrite), [mayWrite])
  return { run, error }
}
