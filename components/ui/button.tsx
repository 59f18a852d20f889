'use client'

import { LoaderCircle } from 'lucide-react'
import type { ComponentProps, MouseEvent, ReactNode } from 'react'
import { type ButtonLook, buttonStyle } from './button-style'
import { cn } from './cn'
import { Link, type LinkProps } from './link'
import { Tooltip } from './tooltip'
import { useBeyondRole } from './use-beyond-role'

interface Extras extends ButtonLook {
  icon?: ReactNode
  /** Why it cannot be used. It stays focusable, and says this on hover, focus and touch, unless the role is why. */
  disabledReason?: string | null
}

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'disabled'>, Extras {
  /** Give it to every button that changes something: such a button also ignores the second half of a double click. */
  pending?: boolean
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, className, icon, pending, disabledReason, onClick, children, ...rest } = props
  const isBeyondRole = useBeyondRole()
  if (isBeyondRole(disabledReason)) return null

  function handleClick(event: MouseEvent<HTMLButtonElement>): void {
    const repeated = pending !== undefined && event.detail > 1
    if (disabledReason || pending || repeated) event.preventDefault()
    else onClick?.(event)
  }

  const state = cn(!children && 'px-0', disabledReason && 'cursor-not-allowed opacity-55 shadow-none', className)
  const button = (
    <button
      type="button"
      {...rest}
      aria-disabled={Boolean(disabledReason || pending) || undefined}
      aria-busy={pending || undefined}
      aria-description={disabledReason ?? undefined}
      className={buttonStyle({ variant, size, className: state })}
      onClick={handleClick}
    >
      {pending ? <LoaderCircle className="motion-safe:animate-spin" /> : icon}
      {children}
    </button>
  )
  if (disabledReason === undefined) return button
  return (
    <Tooltip content={disabledReason} openOnPress={Boolean(disabledReason)}>
      {button}
    </Tooltip>
  )
}

export function ButtonLink(props: LinkProps & Extras): ReactNode {
  const { variant, size, className, icon, disabledReason, children, ...rest } = props
  if (disabledReason) return <Button {...{ variant, size, className, icon, disabledReason }}>{children}</Button>
  return (
    <Link className={buttonStyle({ variant, size, className })} {...rest}>
      {icon}
      {children}
    </Link>
  )
}
