'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useViewer } from '@/components/frame/viewer'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import { DraftForm } from './draft-form'
import { useStoredDraft } from './stored-draft'
import { TemplatePicker } from './template-picker'

export function NewAgent(): ReactNode {
  const t = useTranslations('agents.flow')
  const { role } = useViewer()
  const { draft, replace, change } = useStoredDraft()
  const [leaving, setLeaving] = useState(false)

  function forgetSaved(): void {
    setLeaving(true)
    replace(null)
  }

  if (role !== 'admin') return <Notice tone="neutral">{t('adminOnly')}</Notice>
  if (draft === undefined || leaving) return <Skeleton className="h-72 max-w-5xl" />
  if (draft === null) return <TemplatePicker onPick={replace} />
  return (
    <DraftForm key={draft.id} draft={draft} change={change} onDiscard={() => replace(null)} onSaved={forgetSaved} />
  )
}
