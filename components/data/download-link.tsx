'use client'

import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { buttonStyle } from '@/components/ui/button-style'
import type { DownloadName } from '@/lib/api/downloads'
import { useWorkspace } from './use-workspace'

interface DownloadLinkProps {
  name: DownloadName
  query?: Record<string, string | undefined>
  children: ReactNode
}

export function DownloadLink({ name, query = {}, children }: DownloadLinkProps): ReactNode {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]))
  return (
    <a download href={`/w/${useWorkspace()}/download/${name}?${new URLSearchParams(given)}`} className={buttonStyle()}>
      <Download />
      {children}
    </a>
  )
}
