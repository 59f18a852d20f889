'use client'

import { type FormEvent, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { Side } from '@/components/data/conflicts'
import type { Action } from '@/components/data/use-action'
import type { Conflict } from '@/lib/base/errors'
import { cn } from './cn'
import { ConflictNotice } from './conflict'
import { takeEarlySubmit } from './early-submit'
import { RefusalContext } from './field'
import { Notice } from './notice'

export interface FormProps<Input, Output> {
  action: Action<Input, Output>
  toInput(data: FormData): NoInfer<Input>
  onDone?(output: Output, form: HTMLFormElement): void
  /** The buttons. A refusal that belongs to no field is shown just above them. */
  footer?: ReactNode
  className?: string
  children?: ReactNode
}

export function textOf(data: FormData, name: string): string {
  return String(data.get(name) ?? '')
}

export function textsOf<Name extends string>(data: FormData, names: Name[]): Record<Name, string> {
  return Object.fromEntries(names.map((name) => [name, textOf(data, name)])) as Record<Name, string>
}

/** The server checks the input. Its refusal appears by the field that it names, and what was typed stays. */
export function Form<Input, Output>(props: FormProps<Input, Output>): ReactNode {
  const { action, toInput, onDone, footer, className, children } = props
  const form = useRef<HTMLFormElement>(null)
  const [shownByField, setShownByField] = useState(false)
  const [unshownConflicts, setUnshownConflicts] = useState<Conflict[]>([])

  useEffect(() => {
    const element = form.current
    // React ignores events until it has finished with the page.
    if (element && takeEarlySubmit(element)) setTimeout(() => element.requestSubmit())
  }, [])

  useLayoutEffect(() => {
    if (!action.error) return
    const control = form.current?.querySelector<HTMLElement>('[aria-invalid=true], [data-invalid=true]')
    setShownByField(Boolean(control))
    const marks = [...(form.current?.querySelectorAll<HTMLElement>(':not([data-listed]) > [data-conflict]') ?? [])]
    const { conflicts = [] } = action.error
    setUnshownConflicts(conflicts.filter(({ field }) => !marks.some(({ dataset }) => dataset.conflict === field)))
    control?.closest('details')?.setAttribute('open', '')
    control?.focus()
  }, [action.error])

  async function handleSubmit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    // React bubbles events through portals, so a dialog's form would also submit the form that opened it.
    event.stopPropagation()
    const element = event.currentTarget
    const outcome = await action.submit(toInput(new FormData(element)))
    if (outcome?.ok) onDone?.(outcome.value, element)
  }

  function keep(side: Side): void {
    action.resolve(side)
    form.current?.requestSubmit()
  }

  return (
    // With "dialog", the browser itself sends nothing and keeps what was typed, if the page's scripts have yet to load.
    <form
      ref={form}
      method="dialog"
      noValidate
      onSubmit={handleSubmit}
      className={cn('flex flex-col gap-4', className)}
    >
      <RefusalContext value={action.error}>{children}</RefusalContext>
      {action.error?.conflicts && <ConflictNotice others={unshownConflicts} onKeep={keep} />}
      {action.error && !action.error.conflicts && !shownByField && (
        <Notice tone="danger" role="alert">
          {action.error.message}
        </Notice>
      )}
      {footer && <div className="flex flex-wrap items-center gap-2">{footer}</div>}
    </form>
  )
}
