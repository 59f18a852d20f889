import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { perform } from '@/components/data/perform'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { FormDialog } from '@/components/ui/dialog'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { PauseFields, usePauseReader } from './pause-fields'
import { TheirTerms } from './their-terms'

interface PauseDialogProps {
  schedule: Pick<ScheduleView, 'id' | 'name'>
  open?: boolean
  onOpenChange?(open: boolean): void
}

export function PauseDialog({ schedule: { id, name }, ...state }: PauseDialogProps): ReactNode {
  const t = useTranslations('schedules')
  const workspace = useWorkspace()
  const readPause = usePauseReader()
  const pause = useAction(
    async ({ form, base }: { form: FormData; base: { pause: null } }) => {
      const terms = readPause(form)
      return terms.ok ? perform(workspace, 'pauseSchedule', { id, ...terms.value, base }) : terms
    },
    { success: t('actions.paused') },
  )
  return (
    <FormDialog
      {...state}
      title={t('pause.title', { name })}
      description={t('pause.text')}
      submitLabel={t('actions.pause')}
      action={pause}
      toInput={(form) => ({ form, base: { pause: null } })}
    >
      <PauseFields />
      <TheirTerms of="pause" />
    </FormDialog>
  )
}
