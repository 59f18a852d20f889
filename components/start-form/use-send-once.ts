import { useRef } from 'react'
import { v7 as newKey } from 'uuid'
import { perform } from '@/components/data/perform'
import { useWorkspace } from '@/components/data/use-workspace'
import type { InputOf, OutputOf, Result } from '@/lib/server/runtime'

/** Sends a start under one idempotency key until it is accepted, so that trying again after no answer starts one job. */
export function useSendOnce<Name extends 'executeAgent' | 'triggerSchedule'>(
  name: Name,
): (input: InputOf<Name>) => Promise<Result<OutputOf<Name>>> {
  const workspace = useWorkspace()
  const intent = useRef<{ request: string; key: string }>(null)
  return async (input) => {
    const request = JSON.stringify(input)
    if (intent.current?.request !== request) intent.current = { request, key: newKey() }
    const result = await perform(workspace, name, { ...input, idempotencyKey: intent.current.key })
    if (result.ok) intent.current = null
    return result
  }
}
