'use client'

import { groupBy, sumBy } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import { RUN_LOOKS } from '@/components/ui/state-badge'
import { TONE_SOLID, type Tone } from '@/components/ui/tone'
import { type ShownState, shownState } from '@/lib/subjects/runs/shown-state'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

/** Height tells the outcomes apart for those who cannot tell the colours. */
const HEIGHTS: Partial<Record<Tone, string>> = { danger: 'h-5', neutral: 'h-1.5' }

/** Recent runs, oldest on the left, as one link to the schedule's history. */
export function OutcomeStrip({ schedule: { id, recentRuns } }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations()
  const format = useFormatter()
  const workspace = useWorkspace()
  if (recentRuns.length === 0) return <span className="text-muted text-xs">{t('schedules.noRunYet')}</span>
  const tally = Object.entries(groupBy(recentRuns, shownState)).map(([state, runs]) =>
    t('schedules.strip.count', {
      state: t(`ui.runState.${state as ShownState}`),
      count: sumBy(runs, ({ slotCount }) => slotCount),
    }),
  )
  const label = t('schedules.strip.label', { tally: format.list(tally, { type: 'unit' }) })
  return (
    <Link
      href={`/w/${workspace}/runs?scheduleId=${id}`}
      aria-label={label}
      title={label}
      className="flex h-6 w-fit min-w-6 items-end gap-0.5 pb-0.5"
    >
      {recentRuns
        .toSorted((first, second) => first.dueAt.localeCompare(second.dueAt))
        .map((run) => {
          const { tone } = RUN_LOOKS[shownState(run)]
          return <span key={run.id} className={cn('w-1.5 rounded-xs', HEIGHTS[tone] ?? 'h-3.5', TONE_SOLID[tone])} />
        })}
    </Link>
  )
}
