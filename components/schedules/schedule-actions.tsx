'use client'

import { Copy, Pause, Pencil, Play, Trash2, Zap } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRoleLimits } from '@/components/frame/viewer'
import { Button, ButtonLink, type ButtonProps } from '@/components/ui/button'
import { Confirm } from '@/components/ui/dialog'
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { PauseDialog } from './pause-dialog'
import { useRunNow } from './use-run-now'

interface ActionProps {
  schedule: ScheduleView
  /** Icons only, for a row of the list. */
  compact?: boolean
}

export function ScheduleActions({ schedule, compact }: ActionProps): ReactNode {
  const t = useTranslations('schedules.actions')
  const list = `/w/${useWorkspace()}/schedules`
  const readOnly = useRoleLimits().whyNotWrite
  const [deleting, setDeleting] = useState(false)
  const remove = useOperation('deleteSchedule', { success: t('deleted'), goTo: compact ? undefined : () => list })
  const { id, name, blocked } = schedule
  const edit = { icon: <Pencil />, href: `${list}/${id}/edit`, disabledReason: blocked.edit, children: t('edit') }
  return (
    <div className={compact ? 'flex justify-end gap-0.5' : 'flex flex-wrap items-center gap-2'}>
      <RunNow schedule={schedule} compact={compact} />
      <PauseOrResume schedule={schedule} compact={compact} />
      {!compact && <ButtonLink {...edit} />}
      <Menu label={t('more', { name })}>
        {compact && <MenuItem {...edit} />}
        <MenuItem icon={<Copy />} href={`${list}/new?duplicate=${id}`} disabledReason={readOnly}>
          {t('duplicate')}
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger icon={<Trash2 />} disabledReason={blocked.delete} onSelect={() => setDeleting(true)}>
          {t('delete')}
        </MenuItem>
      </Menu>
      <Confirm
        open={deleting}
        onOpenChange={setDeleting}
        title={t('deleteTitle', { name })}
        description={t('deleteText')}
        submitLabel={t('delete')}
        danger
        action={remove}
        input={{ id }}
      />
    </div>
  )
}

function RunNow({ schedule, compact }: ActionProps): ReactNode {
  const { start, pending, question } = useRunNow()
  return (
    <>
      <Button
        {...useLook('runNow', schedule, compact)}
        icon={<Zap />}
        pending={pending}
        disabledReason={schedule.blocked.trigger}
        onClick={() => start(schedule)}
      />
      {question}
    </>
  )
}

/** One button for both, so that it keeps the focus when the state changes. */
function PauseOrResume({ schedule, compact }: ActionProps): ReactNode {
  const t = useTranslations('schedules')
  const [pausing, setPausing] = useState(false)
  const { id, blocked } = schedule
  const resume = useOperation('resumeSchedule', { success: t('actions.resumed') })
  const verb = schedule.state === 'paused' ? 'resume' : 'pause'
  return (
    <>
      <Button
        {...useLook(verb, schedule, compact)}
        icon={verb === 'pause' ? <Pause /> : <Play />}
        pending={resume.pending}
        disabledReason={blocked[verb]}
        onClick={() => (verb === 'pause' ? setPausing(true) : resume.run({ id }))}
      />
      <PauseDialog schedule={schedule} open={pausing} onOpenChange={setPausing} />
    </>
  )
}

function useLook(verb: 'runNow' | 'pause' | 'resume', { name }: ScheduleView, compact?: boolean): ButtonProps {
  const t = useTranslations('schedules.actions')
  if (!compact) return { children: t(verb), variant: verb === 'resume' ? 'primary' : 'secondary' }
  return { variant: 'ghost', size: 'sm', title: t(verb), 'aria-label': t('on', { action: t(verb), name }) }
}
