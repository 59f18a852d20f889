import type { ReactNode } from 'react'
import { type PageProps, titled } from '@/app/read'
import { EditorPage } from '../editor-page'

export const generateMetadata = titled('agents.manage.copyTitle')

export default function CopyAgentPage(props: PageProps<'name'>): ReactNode {
  return <EditorPage {...props} copying />
}
