import type { ReactNode } from 'react'
import { DeadEnd } from '@/components/frame/dead-end'

export default function NotFoundPage(): ReactNode {
  return <DeadEnd kind="notFound" />
}
