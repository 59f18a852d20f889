import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

/** One row of the palette. */
export interface Command {
  id: string
  label: string
  Icon: LucideIcon
  /** Shown beside the label. */
  hint?: string
  /** Other words by which it is found. */
  keywords?: string
  disabledReason?: string | null
  /** Set if the palette stays open, for a second choice. */
  staysOpen?: true
  run(): void
}

export interface CommandGroup {
  heading?: string
  commands: Command[]
}

/** What the palette can do to a schedule. */
export type Verb = 'trigger' | 'pause' | 'resume'

/** Shows a form dialog, given as the button that opens it on its own page. */
export type Summon = (dialog: ReactNode) => void
