'use client'

import { Popover } from 'radix-ui'
import type { ComponentProps, ReactNode, RefObject } from 'react'
import { cn } from './cn'
import { POPUP_STYLE } from './overlay-style'

interface PopupProps extends ComponentProps<typeof Popover.Content> {
  /** What it opens under. */
  anchor: RefObject<HTMLElement | null>
  /** What gets the focus back, if not the anchor. */
  opener?: RefObject<HTMLElement | null>
  onClose(): void
}

/** Rendered only while it is open, so that a closed control costs the server no more than its button. */
export function Popup({ anchor, opener = anchor, onClose, className, ...props }: PopupProps): ReactNode {
  return (
    <Popover.Root open onOpenChange={onClose} modal>
      <Popover.Anchor virtualRef={anchor as RefObject<HTMLElement>} />
      <Popover.Portal>
        <Popover.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={() => {
            // This comes a moment after it closes, when something else may have taken the focus.
            if (document.activeElement === document.body) opener.current?.focus()
          }}
          className={cn(
            POPUP_STYLE,
            'max-h-(--radix-popover-content-available-height) max-w-[calc(100vw-1rem)] overflow-y-auto outline-none',
            className,
          )}
          {...props}
        />
      </Popover.Portal>
    </Popover.Root>
  )
}
