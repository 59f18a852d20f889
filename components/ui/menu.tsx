'use client'

import { Check, Ellipsis } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { Children, Fragment, isValidElement, type ReactElement, type ReactNode } from 'react'
import { Button } from './button'
import { cn } from './cn'
import { Link } from './link'
import { OPTION_STYLE, POPUP_STYLE } from './overlay-style'
import { useBeyondRole } from './use-beyond-role'

const ITEM_STYLE = cn(OPTION_STYLE, 'data-highlighted:bg-subtle [&>svg]:text-muted')

type MenuProps = { align?: 'start' | 'end'; onCloseAutoFocus?(event: Event): void; children: ReactNode } & (
  | { trigger: ReactElement; label?: never }
  | { label: string; trigger?: never }
)

/** For each item among these children, why it is disabled. */
function reasonsOf(children: ReactNode): MenuItemProps['disabledReason'][] {
  return Children.toArray(children).flatMap((child) => {
    if (!isValidElement<MenuItemProps>(child) || child.type === MenuSeparator) return []
    return child.type === Fragment ? reasonsOf(child.props.children) : [child.props.disabledReason]
  })
}

/** Opens from `trigger`, or from a "…" button named `label`. It is left out if the role can use none of its items. */
export function Menu({ trigger, label, align = 'end', onCloseAutoFocus, children }: MenuProps): ReactNode {
  const isBeyondRole = useBeyondRole()
  if (reasonsOf(children).every(isBeyondRole)) return null
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        {trigger ?? <Button variant="ghost" size="sm" icon={<Ellipsis />} aria-label={label} />}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          onCloseAutoFocus={onCloseAutoFocus}
          sideOffset={4}
          collisionPadding={8}
          className={cn(
            POPUP_STYLE,
            'max-h-(--radix-dropdown-menu-content-available-height) min-w-52 max-w-72 overflow-y-auto p-1 outline-none',
          )}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface MenuItemProps {
  icon?: ReactNode
  href?: string
  onSelect?(): void
  danger?: boolean
  disabledReason?: string | null
  children: ReactNode
}

export function MenuItem({ icon, href, onSelect, danger, disabledReason, children }: MenuItemProps): ReactNode {
  const isBeyondRole = useBeyondRole()
  if (isBeyondRole(disabledReason)) return null
  if (disabledReason) {
    return (
      <DropdownMenu.Item
        aria-disabled
        onSelect={(event) => event.preventDefault()}
        className={cn(ITEM_STYLE, 'cursor-not-allowed items-start text-muted [&>svg]:mt-0.75')}
      >
        {icon}
        <span className="min-w-0">
          {children}
          <span className="block text-xs">{disabledReason}</span>
        </span>
      </DropdownMenu.Item>
    )
  }
  const content = (
    <>
      {icon}
      <span className="truncate">{children}</span>
    </>
  )
  return (
    <DropdownMenu.Item
      asChild={Boolean(href)}
      onSelect={onSelect}
      className={cn(ITEM_STYLE, danger && 'text-danger [&>svg]:text-danger')}
    >
      {href ? <Link href={href}>{content}</Link> : content}
    </DropdownMenu.Item>
  )
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t first:hidden last:hidden" />
}

interface MenuChoicesProps<Value extends string> {
  label: string
  value: Value
  options: { value: Value; label: string }[]
  onChange(value: Value): void
}

export function MenuChoices<Value extends string>(props: MenuChoicesProps<Value>): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={props.value} aria-label={props.label}>
      <DropdownMenu.Label className="px-2 py-1 text-muted text-xs">{props.label}</DropdownMenu.Label>
      {props.options.map(({ value, label }) => (
        <DropdownMenu.RadioItem key={value} value={value} onSelect={() => props.onChange(value)} className={ITEM_STYLE}>
          <Check className={cn(value !== props.value && 'invisible')} />
          <span className="truncate">{label}</span>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  )
}
