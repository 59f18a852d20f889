import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read } from '@/app/read'
import { AgentDetail } from '@/components/agents/agent-detail'
import { AgentPrompt } from '@/components/agents/agent-prompt'
import { PromptHistory } from '@/components/agents/prompt-history'
import { briefListOf } from '@/components/missions/brief-list'
import { BriefSchedules } from '@/components/missions/brief-schedules'
import type { AgentView } from '@/lib/subjects/agents/schemas'

const SHOWN_VERSIONS = 10

async function readAgent({ params }: PageProps<'name'>): Promise<AgentView> {
  const { workspace, name } = await params
  return read(workspace, 'getAgent', { name })
}

export async function generateMetadata(props: PageProps<'name'>): Promise<Metadata> {
  return { title: (await readAgent(props)).displayName }
}

export default async function AgentPage(props: PageProps<'name'>): Promise<ReactNode> {
  const { workspace } = await props.params
  const agent = await readAgent(props)
  const { name } = agent
  const { cursor } = await filtersOf(props.searchParams, ['cursor'])
  const [schedules, { definition }, versions] = await Promise.all([
    read(workspace, 'listSchedules', briefListOf({ agent: name })),
    read(workspace, 'getAgentDefinition', { name }),
    read(workspace, 'listPromptVersions', { name, cursor, limit: SHOWN_VERSIONS }),
  ])
  return (
    <AgentDetail initial={agent}>
      <BriefSchedules of={{ agent: name }} initial={schedules} />
      {definition && <AgentPrompt workspace={workspace} agent={agent} definition={definition} />}
      {definition && versions.items.length > 0 && (
        <PromptHistory agent={agent} definition={definition} versions={versions} />
      )}
    </AgentDetail>
  )
}
