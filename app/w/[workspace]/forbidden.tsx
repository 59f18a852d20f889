import type { ReactNode } from 'react'
import { DeadEnd } from '@/components/frame/dead-end'

export default function ForbiddenPage(): ReactNode {
  return <DeadEnd kind="forbidden" />
}
