'use client'

import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Dialog as Primitive } from 'radix-ui'
import { type ReactElement, type ReactNode, use, useRef, useState } from 'react'
import { Button } from './button'
import { cn } from './cn'
import { Form, type FormProps } from './form'
import { Summoned } from './summoned'

interface DialogProps {
  title: string
  description?: ReactNode
  /** The button that opens it. Without one, give `open` and `onOpenChange`. */
  trigger?: ReactElement
  open?: boolean
  onOpenChange?(open: boolean): void
  wide?: boolean
  children?: ReactNode
}

/** What has the focus, or the button of the menu that has it, since a menu's items go when it closes. */
function findOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null
  const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby')
  return menuButtonId ? document.getElementById(menuButtonId) : focused
}

export function Dialog({ title, description, trigger, wide, children, ...state }: DialogProps): ReactNode {
  const t = useTranslations('ui')
  const opener = useRef<HTMLElement | null>(null)
  // A table has several closed ones in each row.
  if (state.open === false && !trigger) return null
  return (
    <Primitive.Root {...state}>
      {trigger && <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>}
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 flex items-start justify-center overflow-y-auto bg-scrim p-3 sm:pt-[12vh]">
          <Primitive.Content
            {...(!description && { 'aria-describedby': undefined })}
            // The second half of a double click on the trigger lands on the overlay.
            onPointerDownOutside={(event) => event.preventDefault()}
            // Radix gives the focus back only to a trigger of its own.
            onOpenAutoFocus={() => {
              opener.current = findOpener()
            }}
            onCloseAutoFocus={() => opener.current?.focus()}
            className={cn(
              'relative flex w-full min-w-0 flex-col gap-4 rounded-xl border bg-raised p-5 shadow-overlay outline-none motion-safe:animate-appear',
              wide ? 'max-w-2xl' : 'max-w-md',
            )}
          >
            <div className="flex flex-col gap-1">
              <Primitive.Title className="pr-8 font-semibold text-lg">{title}</Primitive.Title>
              {description && (
                <Primitive.Description asChild>
                  <div className="text-muted text-sm">{description}</div>
                </Primitive.Description>
              )}
            </div>
            <Summoned value={null}>{children}</Summoned>
            <Primitive.Close asChild>
              <Button
                variant="ghost"
                size="sm"
                icon={<X />}
                aria-label={t('close')}
                className="absolute top-4 right-4"
              />
            </Primitive.Close>
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  )
}

export interface FormDialogProps<Input, Output>
  extends DialogProps,
    Pick<FormProps<Input, Output>, 'action' | 'toInput' | 'onDone'> {
  submitLabel: string
  danger?: boolean
  /** Why it cannot be submitted. */
  disabledReason?: string | null
  /** Keeps it open on success, with this in place of the form. */
  showResult?(output: Output): ReactNode
}

/** Closes when its action succeeds, and shows the refusal when it does not. */
export function FormDialog<Input, Output>(props: FormDialogProps<Input, Output>): ReactNode {
  const {
    action,
    toInput,
    onDone,
    showResult,
    submitLabel,
    danger,
    disabledReason,
    open,
    onOpenChange,
    trigger,
    children,
    ...dialog
  } = props
  const t = useTranslations('ui')
  const dismiss = use(Summoned)
  const [ownOpen, setOwnOpen] = useState(false)
  const [result, setResult] = useState<ReactNode>()

  function toggle(next: boolean): void {
    action.reset()
    setResult(undefined)
    setOwnOpen(next)
    onOpenChange?.(next)
    if (!next) dismiss?.()
  }

  const shell = { ...dialog, trigger: dismiss ? undefined : trigger, onOpenChange: toggle }

  if (result) {
    return (
      <Dialog {...shell} description={undefined} open>
        {result}
        <Button variant="primary" className="self-end" onClick={() => toggle(false)}>
          {t('done')}
        </Button>
      </Dialog>
    )
  }
  return (
    <Dialog {...shell} open={dismiss !== null || (open ?? ownOpen)}>
      <Form
        action={action}
        toInput={toInput}
        onDone={(output, form) => {
          if (showResult) setResult(showResult(output))
          else toggle(false)
          onDone?.(output, form)
        }}
        footer={
          <>
            <Button className="ml-auto" onClick={() => toggle(false)}>
              {t('cancel')}
            </Button>
            <Button
              type="submit"
              variant={danger ? 'danger' : 'primary'}
              pending={action.pending}
              disabledReason={disabledReason}
            >
              {submitLabel}
            </Button>
          </>
        }
      >
        {children}
      </Form>
    </Dialog>
  )
}

type ConfirmProps<Input, Output> = Omit<FormDialogProps<Input, Output>, 'toInput'> & { input: NoInfer<Input> }

export function Confirm<Input, Output>({ input, ...props }: ConfirmProps<Input, Output>): ReactNode {
  return <FormDialog {...props} toInput={() => input} />
}
