'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { TextLink } from '@/components/ui/link'
import { Time } from '@/components/ui/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { useRunLink } from './run-link'

/** A link to the retry that follows a failure, which says where it stands. */
export function NextTry({ run: { nextTry, tryNumber } }: { run: RunView }): ReactNode {
  const t = useTranslations()
  const linkTo = useRunLink()
  if (!nextTry) return null
  const number = tryNumber + 1
  return (
    <TextLink {...linkTo(nextTry.id)}>
      {nextTry.state === 'planned'
        ? t.rich('recovery.try.nextDue', { number, time: () => <Time value={nextTry.dueAt} /> })
        : t('recovery.try.nextIs', { number, state: t(`ui.runState.${nextTry.state}`) })}
    </TextLink>
  )
}
