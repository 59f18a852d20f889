import { compact } from 'es-toolkit'
import { Pencil } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { CopyBlock } from '@/components/ui/copy-block'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { Disclosure } from '@/components/ui/disclosure'
import type { DefinitionView } from '@/lib/subjects/agents/definition'
import type { AgentView } from '@/lib/subjects/agents/schemas'

const FOLDED_ABOVE_LENGTH = 2000

interface AgentPromptProps {
  workspace: string
  agent: AgentView
  definition: DefinitionView
}

export function AgentPrompt({ workspace, agent, definition }: AgentPromptProps): ReactNode {
  const t = useTranslations('agents.prompt')
  const format = useFormatter()
  const { systemPrompt, provider, model, fallback, toolServers, tools } = definition
  const { maxSteps, maxOutputTokens, reasoningEffort } = definition
  const edit = (
    <ButtonLink
      size="sm"
      icon={<Pencil />}
      href={`/w/${workspace}/agents/${encodeURIComponent(agent.name)}/edit`}
      disabledReason={agent.can.edit.whyNot}
    >
      {t('edit')}
    </ButtonLink>
  )
  return (
    <Section title={t('title')} description={agent.declared && t('text')} actions={edit}>
      <Card className="flex flex-col gap-4">
        <DescriptionList>
          <Description term={t('model')}>{compact([provider, model ?? t('defaultModel')]).join(' · ')}</Description>
          {fallback && (
            <Description term={t('fallback')}>{compact([fallback.provider, fallback.model]).join(' · ')}</Description>
          )}
          {reasoningEffort && <Description term={t('reasoningEffort')}>{t(`efforts.${reasoningEffort}`)}</Description>}
          {maxOutputTokens && <Description term={t('maxOutputTokens')}>{format.number(maxOutputTokens)}</Description>}
          {maxSteps && <Description term={t('maxSteps')}>{maxSteps}</Description>}
          <Description term={t('toolServers')}>
            <Names names={toolServers} none={t('noTools')} />
          </Description>
          {tools && (
            <Description term={t('tools')}>
              <Names names={tools} none={t('noTools')} />
            </Description>
          )}
          {definition.askQuestions && <Description term={t('questions')}>{t('mayAsk')}</Description>}
        </DescriptionList>
        <Disclosure summary={t('systemPrompt')} defaultOpen={systemPrompt.length <= FOLDED_ABOVE_LENGTH}>
          <CopyBlock label={t('systemPrompt')} text={systemPrompt} />
        </Disclosure>
      </Card>
    </Section>
  )
}

function Names({ names, none }: { names: string[]; none: string }): ReactNode {
  return (
    <div className="flex flex-wrap gap-1">
      {names.length === 0 ? none : names.map((name) => <Badge key={name}>{name}</Badge>)}
    </div>
  )
}
