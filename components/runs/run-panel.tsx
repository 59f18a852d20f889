'use client'

import { orderBy } from 'es-toolkit'
import { ChevronDown, ChevronUp, Maximize2, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Dialog } from 'radix-ui'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button, ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { runName } from './figures'
import { RunActions } from './run-actions'
import { RunBadges, RunBody } from './run-body'
import { useLiveRun } from './use-live-run'

const MOVES = {
  previous: { Icon: ChevronUp, letter: 'K', arrow: 'ArrowUp' },
  next: { Icon: ChevronDown, letter: 'J', arrow: 'ArrowDown' },
}

const DIRECTIONS = ['previous', 'next'] as const
type Direction = (typeof DIRECTIONS)[number]

interface RunPanelProps {
  id: string
  /** Those of the list behind the panel and of the pages beside it, in any order. */
  runs: RunView[]
  /** Whether the run has a row on the page behind, which comes a moment later when that page is turned. */
  hasRow: boolean
  onShow(id: string): void
  onClose(): void
}

/** They go by the list's order and not by position, since a live update can take the run out of a filtered list. */
function neighboursOf(run: RunView | undefined, runs: RunView[]): Partial<Record<Direction, RunView>> {
  if (!run) return {}
  const placeOf = ({ dueAt, id }: RunView): string => dueAt + id
  const newestFirst = orderBy(runs, [placeOf], ['desc'])
  return {
    previous: newestFirst.findLast((other) => placeOf(other) > placeOf(run)),
    next: newestFirst.find((other) => placeOf(other) < placeOf(run)),
  }
}

function directionOf({ key, target, currentTarget, altKey, ctrlKey, metaKey }: KeyboardEvent): Direction | undefined {
  const focused = target as HTMLElement
  // React also passes on the keys of a dialog that was opened from the panel.
  if (altKey || ctrlKey || metaKey || !currentTarget.contains(focused)) return undefined
  if (focused.matches('input, textarea, [role=combobox], [role=spinbutton]')) return undefined
  // Further down, the arrows scroll or choose.
  const atTop = focused === currentTarget || focused.closest('[data-panel-bar]')
  return DIRECTIONS.find((each) => key.toUpperCase() === MOVES[each].letter || (atTop && key === MOVES[each].arrow))
}

function linkInList(id: string): HTMLElement | null {
  return document.querySelector(`[data-run="${CSS.escape(id)}"]`)
}

export function RunPanel({ id, runs, hasRow, onShow, onClose }: RunPanelProps): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const panel = useRef<HTMLDivElement>(null)
  const { run, error } = useLiveRun(id)
  const heading = run ?? runs.find((listed) => listed.id === id)
  const neighbours = neighboursOf(heading, runs)

  useEffect(() => {
    if (hasRow) linkInList(id)?.scrollIntoView({ block: 'nearest' })
  }, [id, hasRow])

  useEffect(() => {
    if (id) panel.current?.scrollTo(0, 0)
  }, [id])

  function move(direction: Direction): void {
    const neighbour = neighbours[direction]
    if (neighbour) onShow(neighbour.id)
  }

  function moveByKey(event: KeyboardEvent): void {
    const direction = directionOf(event)
    if (!direction) return
    event.preventDefault()
    move(direction)
  }

  function focusOn(element: HTMLElement | null, event: Event): void {
    event.preventDefault()
    element?.focus()
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim opacity-40" />
        <Dialog.Content
          ref={panel}
          aria-describedby={undefined}
          onKeyDown={moveByKey}
          onOpenAutoFocus={(event) => focusOn(panel.current, event)}
          onCloseAutoFocus={(event) => focusOn(linkInList(id) ?? document.getElementById('content'), event)}
          className="fixed inset-y-0 right-0 z-40 w-full max-w-2xl scroll-pt-14 overflow-y-auto overscroll-contain bg-surface shadow-overlay outline-none sm:border-l"
        >
          <div
            data-panel-bar
            className="sticky top-0 z-10 flex h-12 items-center gap-1 border-b bg-surface px-2 sm:px-4"
          >
            {DIRECTIONS.map((direction) => {
              const { Icon, letter, arrow } = MOVES[direction]
              return (
                <Button
                  key={direction}
                  variant="ghost"
                  icon={<Icon />}
                  aria-label={t(`runs.panel.${direction}`)}
                  aria-keyshortcuts={`${letter} ${arrow}`}
                  title={`${t(`runs.panel.${direction}`)} (${letter})`}
                  disabledReason={neighbours[direction] ? null : t('runs.panel.noMore')}
                  onClick={() => move(direction)}
                />
              )
            })}
            <ButtonLink
              variant="ghost"
              icon={<Maximize2 />}
              href={`/w/${workspace}/runs/${encodeURIComponent(id)}`}
              className="ml-auto"
            >
              {t('runs.panel.open')}
            </ButtonLink>
            <Button variant="ghost" icon={<X />} aria-label={t('ui.close')} onClick={onClose} />
          </div>
          <div className="flex flex-col gap-5 p-4 pb-20 sm:px-6">
            <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-3">
              <div aria-live="polite" className="min-w-0 flex-1 basis-56">
                <div className="flex min-h-8 flex-wrap items-center gap-x-2.5 gap-y-1">
                  <Dialog.Title className="wrap-anywhere line-clamp-2 font-semibold text-xl tracking-tight">
                    {heading ? runName(heading) : t('runs.panel.title')}
                  </Dialog.Title>
                  {heading && <RunBadges run={heading} />}
                </div>
                {heading && <Time value={heading.dueAt} format="full" className="text-muted text-sm" />}
              </div>
              <div className="flex flex-wrap gap-2">{run && <RunActions key={id} run={run} />}</div>
            </div>
            {error && <Notice tone="warning">{error.message || t('runs.panel.unread')}</Notice>}
            {run ? <RunBody key={id} run={run} /> : !error && <Skeleton className="h-40" />}
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
