'use client'

import { escapeRegExp } from 'es-toolkit'
import { CircleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, use, useId, useLayoutEffect, useState } from 'react'
import type { ErrorBody } from '@/lib/base/errors'
import { cn } from './cn'
import { TheirValue } from './conflict'
import { inUnit } from './time-units'

export interface FieldProps {
  label: ReactNode
  /** The control's name, and the path under which a surrounding form's refusal is shown here. */
  name?: string
  hint?: ReactNode
  error?: string | null
  optional?: boolean
  className?: string
  children: ReactNode
}

interface ControlProps {
  id?: string
  name?: string
  'aria-describedby'?: string
  'aria-invalid'?: true
}

export const RefusalContext = createContext<ErrorBody | null>(null)

const ControlContext = createContext<ControlProps>({})

const UnitContext = createContext<((seconds: number) => void) | null>(null)

/** Tells the field around a length of time which unit it shows, so that a refusal gives its limit in that unit. */
export function useShownUnit(seconds: number): void {
  const show = use(UnitContext)
  useLayoutEffect(() => show?.(seconds), [show, seconds])
}

const FaultContext = createContext<((message: string | null) => void) | null>(null)

/** Lets a control say what is wrong with its own value. The field around it shows that before any other error. */
export function useFaultReport(): ((message: string | null) => void) | null {
  return use(FaultContext)
}

/** What ties a control to the label, hint and error of the field around it. */
export function useControl(): ControlProps {
  return use(ControlContext)
}

/** Names a control that is not a native one, and so cannot be the target of a label. */
export function labelIdOf(controlId?: string): string | undefined {
  return controlId && `${controlId}-label`
}

/** The server quotes a field by its name in the API, and the reader knows it by its label. */
function withLabel({ message, field }: ErrorBody, label: ReactNode): string {
  if (typeof label !== 'string' || !field) return message
  return message.replace(new RegExp(`(?<=^[“«]\\s?)${escapeRegExp(field)}(?=\\s?[”»])`), () => label)
}

/** What the refusal has to say of this field, or of the values inside it. */
function refusalOf(name: string, label: ReactNode, refusal: ErrorBody): ReactNode {
  const isHere = ({ field }: { field?: string }): boolean => `${field}.`.startsWith(`${name}.`)
  if (!refusal.conflicts) return isHere(refusal) ? withLabel(refusal, label) : undefined
  const conflicts = refusal.conflicts.filter(isHere)
  if (conflicts.length === 0) return undefined
  return conflicts.map((conflict) => <TheirValue key={conflict.field} conflict={conflict} />)
}

type NotesProps = Pick<FieldProps, 'name' | 'hint' | 'error'> & { label?: ReactNode }

export function useFieldNotes({ name, label, hint, error }: NotesProps): {
  control: ControlProps
  notes: ReactNode
} {
  const id = useId()
  const refusal = use(RefusalContext)
  const message = error ?? (name && refusal ? refusalOf(name, label, refusal) : undefined)
  const describedBy = cn(Boolean(message) && `${id}-error`, hint && `${id}-hint`) || undefined
  return {
    control: { id, name, 'aria-describedby': describedBy, 'aria-invalid': message ? true : undefined },
    notes: (
      <>
        {message && (
          <p id={`${id}-error`} role="alert" className="flex gap-1.5 text-danger text-sm">
            <CircleAlert className="mt-0.75 size-3.5 shrink-0" />
            <span className="min-w-0">{message}</span>
          </p>
        )}
        {hint && (
          <div id={`${id}-hint`} className="text-muted text-xs leading-4.5">
            {hint}
          </div>
        )}
      </>
    ),
  }
}

export function Field({ label, optional, className, children, ...rest }: FieldProps): ReactNode {
  const t = useTranslations('ui')
  const [unit, setUnit] = useState<number>()
  const [fault, setFault] = useState<string | null>(null)
  const { field, limit } = use(RefusalContext) ?? {}
  const pastLimit =
    unit && limit && field === rest.name ? t('timeLimit', { side: limit.side, ...inUnit(limit.seconds, unit) }) : null
  const { control, notes } = useFieldNotes({ label, ...rest, error: fault ?? pastLimit ?? rest.error })
  return (
    <div className={cn('flex min-w-0 flex-col gap-1.5', className)}>
      <div className="flex items-baseline gap-2 text-sm">
        <label id={labelIdOf(control.id)} htmlFor={control.id} className="min-w-0 font-medium">
          {label}
        </label>
        {optional && <span className="text-muted text-xs">{t('optional')}</span>}
      </div>
      <ControlContext value={control}>
        <UnitContext value={setUnit}>
          <FaultContext value={setFault}>{children}</FaultContext>
        </UnitContext>
      </ControlContext>
      {notes}
    </div>
  )
}

/** Several controls under one legend. */
export function FieldGroup({ label, className, children, ...rest }: Omit<FieldProps, 'optional'>): ReactNode {
  const { control, notes } = useFieldNotes({ label, ...rest })
  return (
    <fieldset
      aria-describedby={control['aria-describedby']}
      data-invalid={control['aria-invalid']}
      tabIndex={-1}
      className={cn('flex min-w-0 flex-col gap-2 outline-none', className)}
    >
      <legend className="mb-2 font-medium text-sm">{label}</legend>
      {children}
      {notes}
    </fieldset>
  )
}
