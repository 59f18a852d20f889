import { useRouter } from 'next/navigation'
import type { KeyboardEvent } from 'react'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { SPAN_NAMES, type Span } from '@/lib/workflows/reports/timeline-spans'
import { instantAt, type Period } from './scale'

type Move = 'earlier' | 'later' | 'now' | 'closer' | 'wider'

const KEYS: Record<string, Move> = {
  ArrowLeft: 'earlier',
  ArrowRight: 'later',
  n: 'now',
  '+': 'closer',
  '=': 'closer',
  '-': 'wider',
}

export interface Navigation {
  span: Span
  /** The next zoom in, if there is one. */
  closer: Span | undefined
  wider: Span | undefined
  hrefOfSpan(span: Span): string
  move(move: Move): void
  zoomTo(span: Span, at: Date): void
  onKeyDown(event: KeyboardEvent): void
}

/** The period lives in the address. While that names no time, the timeline follows the present. */
export function useNavigation(period: Period, span: Span): Navigation {
  const router = useRouter()
  const { params, hrefWith } = useUrlFilters()
  // The rows stay the same from one period to the next.
  const cursor = params.get('cursor')
  const level = SPAN_NAMES.indexOf(span)
  const [closer, wider] = [SPAN_NAMES[level - 1], SPAN_NAMES[level + 1]]

  function hrefOf(to: Span, at: Date | null): string {
    return hrefWith({ cursor, day: null, span: to, at: at && textOf(at) })
  }

  /** It keeps the time that was last chosen in view, so that zooming out and in again comes back to it. */
  function hrefOfSpan(to: Span): string {
    return hrefWith({ cursor, span: to, ...(params.has('day') && { day: null, at: textOf(instantAt(period, 0.5)) }) })
  }

  const hrefs = {
    earlier: hrefOf(span, instantAt(period, -0.5)),
    later: hrefOf(span, instantAt(period, 1.5)),
    now: hrefOf(span, null),
    closer: closer && hrefOfSpan(closer),
    wider: wider && hrefOfSpan(wider),
  }

  function move(name: Move): void {
    const href = hrefs[name]
    if (href) router.push(href, { scroll: false })
  }

  return {
    move,
    span,
    closer,
    wider,
    hrefOfSpan,
    zoomTo: (to, at) => router.push(hrefOf(to, at), { scroll: false }),
    onKeyDown(event) {
      const name = KEYS[event.key === 'N' ? 'n' : event.key]
      // A dialog that was opened from the timeline sends its keys here too, though it is drawn elsewhere.
      const isOwn = event.currentTarget.contains(event.target as Node)
      if (!name || !isOwn || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      move(name)
    },
  }
}

function textOf(instant: Date): string {
  return `${instant.toISOString().slice(0, 16)}Z`
}
