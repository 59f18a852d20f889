import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { Confirm } from '@/components/ui/dialog'
import { TextLink } from '@/components/ui/link'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

type Target = Pick<ScheduleView, 'id' | 'unfinishedRunId'>

/** Runs a schedule now. If one of its runs is under way, it first asks the `question`, which the caller renders. */
export function useRunNow(): { start(schedule: Target): void; pending: boolean; question: ReactNode } {
  const t = useTranslations('schedules.actions')
  const runs = `/w/${useWorkspace()}/runs`
  // Kept from the click, so that the question holds still if that run ends meanwhile.
  const [asked, setAsked] = useState<Target | null>(null)
  const trigger = useOperation('triggerSchedule', {
    success: ({ status, message, runId }) => ({
      text: message,
      tone: status === 'started' ? 'success' : 'info',
      link: { href: `${runs}/${runId}`, label: t('openRun') },
    }),
  })
  return {
    start: (schedule) => (schedule.unfinishedRunId ? setAsked(schedule) : void trigger.run({ id: schedule.id })),
    pending: trigger.pending,
    question: asked && (
      <Confirm
        open
        onOpenChange={() => setAsked(null)}
        title={t('underWayTitle')}
        description={t.rich('underWayText', {
          link: (text) => (
            <TextLink href={`${runs}/${asked.unfinishedRunId}`} onNavigate={() => setAsked(null)}>
              {text}
            </TextLink>
          ),
        })}
        submitLabel={t('runAnyway')}
        action={trigger}
        input={{ id: asked.id }}
      />
    ),
  }
}
