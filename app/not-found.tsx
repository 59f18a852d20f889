import type { ReactNode } from 'react'
import { DeadEnd } from '@/components/frame/dead-end'

export default function NotFoundPage(): ReactNode {
  return (
    <main>
      <DeadEnd kind="notFound" />
    </main>
  )
}
