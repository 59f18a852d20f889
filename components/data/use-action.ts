import { useQueryClient } from '@tanstack/react-query'
import { unstable_isUnrecognizedActionError as isFromOlderBuild, useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { useRef, useState, useTransition } from 'react'
import { type ToastMessage, useToast } from '@/components/ui/toast'
import type { ErrorBody } from '@/lib/base/errors'
import type { Result } from '@/lib/base/result'
import { type Resolution, type Side, withResolutions } from './conflicts'

export interface ActionOptions<Output> {
  /** What the toast says once it has worked. */
  success?: string | ((output: Output) => string | ToastMessage)
  /** Where to go then; without it the page is read again in place. */
  goTo?(output: Output): string | undefined
}

export interface Action<Input, Output> {
  /** For a button: a refusal becomes a toast, and the answer is then undefined. */
  run(input: Input): Promise<Output | undefined>
  /** For a form, which shows `error` itself. Undefined when a call is already under way. */
  submit(input: Input): Promise<Result<Output> | undefined>
  /** True until the page shows the change. */
  pending: boolean
  error: ErrorBody | null
  /** Settles the conflicts of `error` for the submissions that follow. Their input must have a `base`. */
  resolve(keep: Side): void
  reset(): void
}

export function useAction<Input, Output>(
  call: (input: Input) => Promise<Result<Output>>,
  { success, goTo }: ActionOptions<Output> = {},
): Action<Input, Output> {
  const t = useTranslations('ui')
  const router = useRouter()
  const queries = useQueryClient()
  const toast = useToast()
  const underWay = useRef(false)
  const resolutions = useRef<Resolution[]>([])
  const [calling, setCalling] = useState(false)
  const [showing, startShowing] = useTransition()
  const [error, setError] = useState<ErrorBody | null>(null)

  function showChange(output: Output): void {
    const message = typeof success === 'function' ? success(output) : success
    startShowing(() => {
      // Inside the transition, the toast appears with the change that it announces, and not before it.
      if (message) toast(typeof message === 'string' ? { text: message } : message)
      const destination = goTo?.(output)
      if (destination) router.push(destination)
      router.refresh()
    })
    void queries.invalidateQueries()
  }

  /** Each build names its server actions anew, so trying again from an older page can never work. */
  function unanswered(cause: unknown): Result<Output> {
    const message = t(isFromOlderBuild(cause) ? 'outdatedPage' : 'noAnswer')
    return { ok: false, status: 503, error: { code: 'unavailable', message } }
  }

  async function submit(input: Input): Promise<Result<Output> | undefined> {
    if (underWay.current || showing) return undefined
    underWay.current = true
    setCalling(true)
    const result = await call(withResolutions(input, resolutions.current)).catch(unanswered)
    underWay.current = false
    setCalling(false)
    if (result.ok) {
      reset()
      showChange(result.value)
    } else setError(result.error)
    return result
  }

  async function run(input: Input): Promise<Output | undefined> {
    const result = await submit(input)
    if (result?.ok) return result.value
    if (result) toast({ text: result.error.message, tone: 'danger' })
    return undefined
  }

  function resolve(keep: Side): void {
    resolutions.current.push(...(error?.conflicts ?? []).map((conflict) => ({ ...conflict, keep })))
  }

  function reset(): void {
    resolutions.current = []
    setError(null)
  }

  return { run, submit, pending: calling || showing, error, resolve, reset }
}
