'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useCalendars } from '@/components/calendars/use-calendars'
import { useWorkspace } from '@/components/data/use-workspace'
import { DeliverTerms } from '@/components/results/deliver-terms'
import { Card } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Duration } from '@/components/ui/duration'
import { TextLink } from '@/components/ui/link'
import { Time } from '@/components/ui/time'
import { SECOND } from '@/lib/base/time'
import { fromCron } from '@/lib/cron/presets'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'

/** What the owner decided. A rare policy appears only when it is set. */
export function ScheduleTerms({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('schedules.terms')
  const retries = useTranslations('recovery.policy')
  const format = useFormatter()
  const base = `/w/${useWorkspace()}`
  const { calendarIds, pauseAfterFailures, retry } = schedule
  const calendars = useCalendars(calendarIds.length > 0)
  const observed = calendars.filter(({ id }) => calendarIds.includes(id)).map(({ name }) => name)
  return (
    <Card className="flex flex-col gap-3">
      <DescriptionList>
        <Description term={t('agent')}>
          <TextLink href={`${base}/agents/${encodeURIComponent(schedule.agent)}`}>{schedule.agentDisplayName}</TextLink>
        </Description>
        <Description term={t('missionId')}>
          <TextLink href={`${base}/missions/${schedule.missionId}`}>{schedule.missionName}</TextLink>
        </Description>
        {/* The page's heading says how it repeats. Only an expression that someone had to write is worth showing. */}
        {schedule.cron && !fromCron(schedule.cron) && (
          <Description term={t('cron')}>
            <code>{schedule.cron}</code>
          </Description>
        )}
        {schedule.afterName && (
          <Description term={t('after')}>
            <TextLink href={`${base}/schedules/${schedule.after}`}>{schedule.afterName}</TextLink>
          </Description>
        )}
        {schedule.onDayOff !== 'skip' && (
          <Description term={t('onDayOff')}>{t('onDayOffIs', { choice: schedule.onDayOff })}</Description>
        )}
        {observed.length > 0 && (
          <Description term={t('calendarIds')}>
            <TextLink href={`${base}/calendars`}>{format.list(observed)}</TextLink>
          </Description>
        )}
        {(['at', 'startsAt', 'endsAt'] as const).map(
          (key) =>
            schedule[key] && (
              <Description key={key} term={t(key)}>
                <Time value={schedule[key]} zone={schedule.timezone} />
              </Description>
            ),
        )}
        <DeliverTerms schedule={schedule} />
        <Description term={t('overlap')}>
          {t('overlapIs', { policy: schedule.after ? 'wait' : schedule.overlap })}
        </Description>
        {retry && (
          <Description term={retries('term')}>
            {retries.rich('is', { times: retry.times, wait: () => <Duration ms={retry.afterSeconds * SECOND} /> })}
          </Description>
        )}
        <Description term={t('pauseAfterFailures')}>{t('failuresIs', { count: pauseAfterFailures ?? 0 })}</Description>
        <Description term={t('missed')}>
          {t('missedIs', { policy: schedule.after ? 'all' : schedule.missed })}
        </Description>
        {(['timeoutSeconds', 'catchUpSeconds', 'spreadSeconds'] as const).map((key) =>
          schedule[key] ? (
            <Description key={key} term={t(key)}>
              <Duration ms={schedule[key] * SECOND} />
            </Description>
          ) : null,
        )}
      </DescriptionList>
    </Card>
  )
}
