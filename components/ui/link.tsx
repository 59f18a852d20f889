'use client'

import NextLink, { useLinkStatus } from 'next/link'
import type { ComponentProps, ReactNode } from 'react'
import { cn } from './cn'

export type LinkProps = Omit<ComponentProps<typeof NextLink>, 'href' | 'prefetch'> & { href: string }

/** Shows the page's progress bar (see globals.css) while it is rendered. */
export function Navigating(): ReactNode {
  return <span hidden data-navigating />
}

function LinkProgress(): ReactNode {
  return useLinkStatus().pending && <Navigating />
}

/** Never prefetches: every page reads the database, and a table holds hundreds of links. */
export function Link({ children, ...props }: LinkProps): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <LinkProgress />
    </NextLink>
  )
}

/** A link inside a sentence. */
export function TextLink({ className, ...props }: LinkProps): ReactNode {
  return (
    <Link
      className={cn('text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent', className)}
      {...props}
    />
  )
}

/** The name of a thing in a row or a list, cut to fit. */
export function NameLink({ className, children, ...props }: LinkProps & { children: string }): ReactNode {
  return (
    <Link
      title={children}
      className={cn('block w-fit max-w-full truncate py-0.5 font-medium underline-offset-2 hover:underline', className)}
      {...props}
    >
      {children}
    </Link>
  )
}
