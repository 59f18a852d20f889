'use client'

import { Check } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { useViewer } from '@/components/frame/viewer'
import { NewAgentButton } from '@/components/new-agent/new-agent-button'
import { NewScheduleButton } from '@/components/schedules/new-schedule-button'
import { ButtonLink } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { isReadOnly } from '@/lib/base/read-only'
import type { Overview } from '@/lib/workflows/reports/schemas'

const STEPS = ['agent', 'schedule', 'results'] as const

/** What a workspace shows until it has a schedule. Somebody who may not take the step is told who can. */
export function FirstSteps({ step }: { step: NonNullable<Overview['firstStep']> }): ReactNode {
  const t = useTranslations('overview.start')
  const agents = `/w/${useWorkspace()}/agents`
  const { role } = useViewer()
  const current = step === 'noSchedule' ? 1 : 0
  const mayAct = step === 'noSchedule' ? !isReadOnly(role) : role === 'admin'
  return (
    <div className="flex flex-col items-center gap-10 rounded-xl bg-canvas px-6 py-12 sm:py-16">
      <div className="flex max-w-xl flex-col items-center gap-2 text-center">
        <h2 className="text-balance font-semibold text-2xl tracking-tight">{t(`${step}.title`)}</h2>
        <p className="text-balance text-muted">{t(`${step}.text`)}</p>
        <div className="mt-3 flex flex-wrap justify-center gap-2">
          {!mayAct ? (
            <p className="font-medium">{t(step === 'noSchedule' ? 'askMember' : 'askAdmin')}</p>
          ) : step === 'noSchedule' ? (
            <NewScheduleButton label={t('noSchedule.action')} />
          ) : (
            <>
              <NewAgentButton />
              <ButtonLink href={agents}>{t(`${step}.action`)}</ButtonLink>
            </>
          )}
        </div>
      </div>
      <ol className="grid w-full max-w-3xl gap-x-8 gap-y-5 text-sm sm:grid-cols-3">
        {STEPS.map((name, index) => (
          <li key={name} aria-current={index === current ? 'step' : undefined} className="flex gap-3">
            <span
              className={cn(
                'grid size-6 shrink-0 place-items-center rounded-full font-semibold text-xs',
                index === current ? 'bg-accent-solid text-on-solid' : 'border bg-raised text-muted',
              )}
            >
              {index < current ? <Check className="size-3.5 text-success" /> : index + 1}
            </span>
            <div className="pt-0.5">
              <p className="font-medium">{t(`steps.${name}.title`)}</p>
              <p className="text-muted">{t(`steps.${name}.text`)}</p>
            </div>
          </li>
        ))}
      </ol>
    </div>
  )
}
