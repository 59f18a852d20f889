'use client'

import { Tooltip as Primitive } from 'radix-ui'
import { type ReactElement, type ReactNode, useState } from 'react'

interface TooltipProps {
  content: ReactNode
  /** For a child that does nothing else when pressed, so that touch screens get the text too. */
  openOnPress?: boolean
  children: ReactElement
}

export function Tooltip({ content, openOnPress, children }: TooltipProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <Primitive.Root open={open && Boolean(content)} onOpenChange={setOpen}>
      <Primitive.Trigger
        asChild
        onClickCapture={(event) => {
          if (!openOnPress) return
          event.preventDefault()
          setOpen(true)
        }}
      >
        {children}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-w-72 rounded-md bg-ink px-2.5 py-1.5 text-surface text-xs shadow-overlay"
        >
          {content}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
