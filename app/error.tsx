'use client'

import type { ReactNode } from 'react'
import { DeadEnd } from '@/components/frame/dead-end'

export default function ErrorPage({ retry }: { retry(): void }): ReactNode {
  return (
    <main>
      <DeadEnd kind="error" retry={retry} />
    </main>
  )
}
