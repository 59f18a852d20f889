import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import { useEffect } from 'react'
import { SECOND } from '@/lib/base/time'
import type { Failure, InputOf, OperationName, OutputOf, Result } from '@/lib/server/runtime'
import { useWorkspace } from './use-workspace'

const LIVE_EVERY_MS = 3 * SECOND

/** `failure` is absent when Studio did not answer. */
export class ReadError extends Error {
  constructor(readonly failure?: Failure) {
    super(failure?.error.message)
  }
}

interface ReadOptions<Output> {
  initial?: Output
  enabled?: boolean
  /** How often to read again while the tab is visible. */
  everyMs?: number | false
}

async function fetchOutput<Output>(path: string, signal: AbortSignal): Promise<Output> {
  const result: Result<Output> | undefined = await fetch(path, { signal })
    .then((response) => response.json())
    .catch(() => undefined)
  if (!result?.ok) throw new ReadError(result)
  return result.value
}

/** Reads an operation from the browser. The last answer stays in place while the next is fetched. */
export function useRead<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { initial, enabled, everyMs }: ReadOptions<OutputOf<Name>> = {},
): UseQueryResult<OutputOf<Name>, ReadError> {
  const path = `/w/${useWorkspace()}/read/${name}?${new URLSearchParams({ input: JSON.stringify(input) })}`
  return useQuery<unknown, ReadError>({
    queryKey: [path],
    queryFn: ({ signal }) => fetchOutput(path, signal),
    initialData: initial,
    placeholderData: keepPreviousData,
    enabled,
    refetchInterval: everyMs,
    staleTime: SECOND,
    // Forgotten on leaving, so that a page opened again starts from what the server has just read.
    gcTime: 0,
    retry: false,
    // Studio is often on the same machine, and then needs no network.
    networkMode: 'always',
  }) as UseQueryResult<OutputOf<Name>, ReadError>
}

/**
 * Keeps up to date what the page read on the server with the same input. Once that is deleted or no longer shared, the
 * page is read again, so that it says so and stops showing what it last saw.
 */
export function useLive<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  initial: OutputOf<Name>,
  everyMs: number | false = LIVE_EVERY_MS,
): OutputOf<Name> {
  const router = useRouter()
  const { data, error } = useRead(name, input, { initial, everyMs })
  const gone = error?.failure?.error.code === 'not_found'
  useEffect(() => {
    if (gone) router.refresh()
  }, [gone, router])
  return data ?? initial
}
