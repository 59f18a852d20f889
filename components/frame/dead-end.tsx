'use client'

import { Compass, Lock, RotateCw, TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, ButtonLink } from '@/components/ui/button'

const ICONS = { notFound: Compass, forbidden: Lock, error: TriangleAlert }

/** Stands in for a page that cannot be shown, and offers a way on. */
export function DeadEnd({ kind, retry }: { kind: keyof typeof ICONS; retry?(): void }): ReactNode {
  const t = useTranslations('ui.deadEnd')
  const Icon = ICONS[kind]
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1.5 px-4 pt-[16vh] text-center">
      <div className="mb-2 grid size-11 place-items-center rounded-xl bg-subtle text-muted">
        <Icon className="size-5" />
      </div>
      <h1 className="font-semibold text-xl tracking-tight">{t(`${kind}.title`)}</h1>
      <p className="text-balance text-muted">{t(`${kind}.text`)}</p>
      <div className="mt-4 flex gap-2">
        {retry && (
          <Button variant="primary" icon={<RotateCw />} onClick={() => retry()}>
            {t('retry')}
          </Button>
        )}
        <ButtonLink href="/">{t('home')}</ButtonLink>
      </div>
    </div>
  )
}
