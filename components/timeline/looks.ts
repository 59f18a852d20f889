import { OUTCOMES, type Outcome } from '@/components/runs/outcomes'
import type { Band, Mark } from '@/lib/workflows/reports/timeline-schemas'

export type MarkLook = Outcome | 'coming' | 'expected' | 'will_skip'

/** Heights differ so that colour is not the only sign. Tallest first, which is the order in which they are drawn. */
export const MARK_LOOKS: Record<MarkLook, { height: number; stroke: string; swatch: string }> = {
  failed: { height: 84, stroke: 'stroke-danger-solid', swatch: 'h-3.5 w-1.5 bg-danger-solid' },
  unknown: { height: 70, stroke: 'stroke-warning-solid', swatch: 'h-3 w-1.5 bg-warning-solid' },
  open: { height: 58, stroke: 'stroke-info-solid', swatch: 'h-3 w-1.5 bg-info-solid' },
  coming: { height: 44, stroke: 'stroke-accent/45', swatch: 'w-1.5 bg-accent/45' },
  expected: {
    height: 44,
    stroke: 'stroke-accent/70 [stroke-dasharray:2.5_2]',
    swatch: 'w-1.5 bg-[repeating-linear-gradient(var(--color-accent)_0_2px,transparent_2px_4px)]',
  },
  succeeded: { height: 44, stroke: 'stroke-success-solid', swatch: 'w-1.5 bg-success-solid' },
  skipped: { height: 16, stroke: 'stroke-muted', swatch: 'h-1 w-1.5 bg-muted' },
  will_skip: { height: 16, stroke: 'stroke-accent/45', swatch: 'h-1 w-1.5 bg-accent/45' },
}

export const BAND_LOOKS: Record<Band['kind'], string> = {
  paused: 'bg-warning-solid/20',
  frozen: 'bg-info-solid/15',
  missed: 'bg-control/30',
  unread: 'bg-[repeating-linear-gradient(135deg,var(--color-line-strong)_0_1px,transparent_1px_4px)]',
}

export function lookOf({ kind }: Mark): MarkLook {
  const outcome = Object.entries(OUTCOMES).find(([, { states }]) => states.some((state) => state === kind))
  return (outcome?.[0] ?? kind) as MarkLook
}

/** Whether it is the look of runs that are still to come. */
export function isAhead(look: string): look is 'coming' | 'expected' | 'will_skip' {
  return ['coming', 'expected', 'will_skip'].includes(look)
}
