'use client'

import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRoleLimits } from '@/components/frame/viewer'
import { ButtonLink } from '@/components/ui/button'

export function NewAgentButton({ variant = 'primary' }: { variant?: 'primary' | 'secondary' }): ReactNode {
  const t = useTranslations('agents.flow')
  const href = `/w/${useWorkspace()}/new-agent`
  const whyNot = useRoleLimits().whyNotAdmin
  return (
    <ButtonLink variant={variant} icon={<Plus />} href={href} disabledReason={whyNot}>
      {t('title')}
    </ButtonLink>
  )
}
