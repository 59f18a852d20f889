import { notFound } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read } from '@/app/read'
import { AgentEditor } from '@/components/agents/agent-editor'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import type { DefinitionView } from '@/lib/subjects/agents/definition'
import { namesTool } from '@/lib/subjects/tool-servers/tool-names'

export async function EditorPage({ params, copying }: PageProps<'name'> & { copying?: boolean }): Promise<ReactNode> {
  const { workspace, name } = await params
  const t = await getTranslations()
  const [agent, { definition }] = await Promise.all([
    read(workspace, 'getAgent', { name }),
    read(workspace, 'getAgentDefinition', { name }),
  ])
  if (!definition) notFound()
  const { whyNot } = copying ? agent.can.manage : agent.can.edit
  const copyName = t('editor.name.copy', { name: agent.displayName }).slice(0, MAX_NAME_LENGTH)
  return (
    <>
      <PageHeader
        title={t(copying ? 'agents.manage.copyTitle' : 'agents.manage.editTitle')}
        description={t(copying ? 'agents.manage.copyText' : 'agents.manage.editText')}
        breadcrumbs={[
          { href: `/w/${workspace}/agents`, label: t('ui.nav.agents') },
          { href: `/w/${workspace}/agents/${encodeURIComponent(agent.name)}`, label: agent.displayName },
        ]}
      />
      {whyNot ? (
        <Notice tone="neutral">{whyNot}</Notice>
      ) : (
        <AgentEditor
          agent={agent}
          definition={await withoutFileTools(workspace, definition)}
          copyName={copying ? copyName : undefined}
        />
      )}
    </>
  )
}

/** A copy does not get the servers of studio.yaml, so it cannot name their tools. */
async function withoutFileTools(workspace: string, definition: DefinitionView): Promise<DefinitionView> {
  const { mcpServers, toolServers, tools } = definition
  if (mcpServers.length === 0 || !tools) return definition
  const servers = (await read(workspace, 'listToolServers', {})).items.filter(({ name }) => toolServers.includes(name))
  const isKept = (entry: string): boolean =>
    servers.some((server) => server.tools.some((tool) => namesTool(entry, server.name, tool.name)))
  return { ...definition, tools: tools.filter(isKept) }
}
