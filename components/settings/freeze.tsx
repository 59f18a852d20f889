'use client'

import { Snowflake } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useOperation } from '@/components/data/use-operation'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { TheirTerms } from '@/components/schedules/their-terms'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { DateInput } from '@/components/ui/date-input'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Confirm, FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Textarea } from '@/components/ui/input'
import { Time, useReaderZone } from '@/components/ui/time'
import { currentZoneName, instantOf, offeredZone } from '@/lib/cron/zone'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'

/** It stays open, with what was typed, if someone else freezes meanwhile. */
export function StartFreeze({ frozen, whyNot }: { frozen: boolean; whyNot: string | null }): ReactNode {
  const t = useTranslations('settings.freeze')
  const workspace = useWorkspace()
  const zone = currentZoneName(useReaderZone())
  const [end, setEnd] = useState('')
  const freeze = useAction(
    async ({ note, base }: { note: string; base: { freeze: null } }) => {
      if (end && Number.isNaN(Date.parse(end))) return refuse('until', t('badEnd'))
      return perform(workspace, 'freezeWorkspace', {
        note,
        until: end ? instantOf(end, zone).toJSON() : null,
        untilZone: offeredZone(zone),
        base,
      })
    },
    { success: t('started') },
  )
  return (
    <FormDialog
      title={t('start')}
      description={t('startText')}
      trigger={
        frozen ? undefined : (
          <Button icon={<Snowflake />} disabledReason={whyNot}>
            {t('start')}
          </Button>
        )
      }
      onOpenChange={() => setEnd('')}
      submitLabel={t('confirm')}
      danger
      action={freeze}
      toInput={(data) => ({ note: textOf(data, 'note'), base: { freeze: null } })}
    >
      <Field name="note" label={t('note')} hint={t('noteHint')} optional>
        <Textarea rows={2} />
      </Field>
      <Field name="until" label={t('until')} hint={t('untilHint', { zone })} optional>
        <DateInput type="dateTime" defaultValue="" onChange={setEnd} />
      </Field>
      <TheirTerms of="freeze" />
    </FormDialog>
  )
}

export function EndFreeze({ whyNot }: { whyNot: string | null }): ReactNode {
  const t = useTranslations('settings.freeze')
  const unfreeze = useOperation('unfreezeWorkspace', { success: t('ended') })
  return (
    <Confirm
      title={t('end')}
      description={t('endText')}
      trigger={
        <Button variant="primary" disabledReason={whyNot}>
          {t('end')}
        </Button>
      }
      submitLabel={t('end')}
      action={unfreeze}
      input={{}}
    />
  )
}

export function Freeze({ initial, whyNot }: { initial: WorkspaceView; whyNot: string | null }): ReactNode {
  const t = useTranslations('settings.freeze')
  const { freeze } = useLive('getWorkspace', {}, initial)
  return (
    <Section title={t('title')} description={t('text')}>
      <Card className="flex flex-wrap items-center justify-between gap-4">
        {freeze ? (
          <>
            <div className="min-w-0 flex-1 basis-64">
              <DescriptionList>
                <Description term={t('since')}>
                  <Time value={freeze.at} />
                </Description>
                {freeze.by && <Description term={t('by')}>{freeze.by}</Description>}
                <Description term={t('until')}>
                  {freeze.until ? <Time value={freeze.until} zone={freeze.untilZone} /> : t('noEnd')}
                </Description>
                {freeze.note && <Description term={t('note')}>{freeze.note}</Description>}
              </DescriptionList>
            </div>
            <EndFreeze whyNot={whyNot} />
          </>
        ) : (
          <p className="text-sm">{t('notFrozen')}</p>
        )}
        <StartFreeze frozen={freeze !== null} whyNot={whyNot} />
      </Card>
    </Section>
  )
}
