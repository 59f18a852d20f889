import { usePathname, useRouter, useSearchParams } from 'next/navigation'
import { useOptimistic, useTransition } from 'react'

type Changes = Record<string, string | null | undefined>

export interface UrlFilters {
  /** Already holds a change while its page is loading. */
  params: URLSearchParams
  pending: boolean
  /** This page's address with the changes made. An empty value removes a filter, and any change drops the cursor. */
  hrefWith(changes: Changes): string
  set(changes: Changes): void
}

export function useUrlFilters(): UrlFilters {
  const router = useRouter()
  const path = usePathname()
  const [query, showQuery] = useOptimistic(useSearchParams().toString())
  const [pending, startTransition] = useTransition()

  function queryWith(changes: Changes): string {
    const params = new URLSearchParams(query)
    for (const [name, value] of Object.entries({ cursor: null, ...changes })) {
      if (value) params.set(name, value)
      else params.delete(name)
    }
    return params.toString()
  }

  function hrefWith(changes: Changes): string {
    const next = queryWith(changes)
    return next ? `${path}?${next}` : path
  }

  function set(changes: Changes): void {
    startTransition(() => {
      showQuery(queryWith(changes))
      router.replace(hrefWith(changes), { scroll: false })
    })
  }

  return { params: new URLSearchParams(query), pending, hrefWith, set }
}
