import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { type PageProps, read } from '@/app/read'
import { RunPage } from '@/components/runs/run-page'

export async function generateMetadata({ params }: PageProps<'id'>): Promise<Metadata> {
  const { workspace, id } = await params
  const run = await read(workspace, 'getRun', { id })
  return { title: run.scheduleName ?? run.agentDisplayName }
}

export default async function Page({ params }: PageProps<'id'>): Promise<ReactNode> {
  const { workspace, id } = await params
  const [run, steps] = await Promise.all([read(workspace, 'getRun', { id }), read(workspace, 'listRunSteps', { id })])
  return <RunPage initial={run} initialSteps={steps} />
}
