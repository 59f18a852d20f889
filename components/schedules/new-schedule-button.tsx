'use client'

import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRoleLimits } from '@/components/frame/viewer'
import { ButtonLink } from '@/components/ui/button'

export function NewScheduleButton({ label }: { label: string }): ReactNode {
  const whyNot = useRoleLimits().whyNotWrite
  return (
    <ButtonLink variant="primary" icon={<Plus />} href={`/w/${useWorkspace()}/schedules/new`} disabledReason={whyNot}>
      {label}
    </ButtonLink>
  )
}
