'use client'

import { pick } from 'es-toolkit'
import { Zap } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useKeptDraft } from '@/components/data/use-kept-draft'
import { useWorkspace } from '@/components/data/use-workspace'
import { CancelLink, KeptNotice } from '@/components/editor/keeping'
import { MissionField } from '@/components/editor/mission-field'
import { Button } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Form } from '@/components/ui/form'
import { useReaderZone } from '@/components/ui/time'
import { currentZoneName } from '@/lib/cron/zone'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import type { MissionView } from '@/lib/subjects/missions/schemas'
import { draftOf } from './input-draft'
import { StartInputEditor } from './start-input-editor'
import { useAgent } from './use-agent'
import { useStartForm, useStartInput } from './use-start-input'

export function StartNowForm(initial: { agent: AgentView; mission?: MissionView }): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const timezone = currentZoneName(useReaderZone())
  const { agent } = initial
  const kept = useKeptDraft({
    mission: initial.mission ? pick(initial.mission, ['id', 'name']) : null,
    input: draftOf({}),
  })
  const { mission } = kept.draft
  const missionId = mission?.id ?? null
  const input = useStartInput({
    view: useStartForm(agent.name, missionId),
    draft: kept.draft.input,
    setDraft: (typed) => kept.change({ input: typed }),
  })
  const { whyNotRun } = useAgent(agent.name, missionId, agent)
  const start = useAction(
    async () => {
      if (!missionId) return refuse('missionId', t('editor.mission.missing'))
      if (!input.result.ok) return input.result
      return perform(workspace, 'executeAgent', { name: agent.name, missionId, input: input.result.value, timezone })
    },
    {
      success: ({ status, message }) => ({ text: message, tone: status === 'started' ? 'success' : 'info' }),
      goTo: ({ runId }) => `/w/${workspace}/runs/${runId}`,
    },
  )
  return (
    <Form
      key={kept.formKey}
      onDone={kept.forget}
      action={start}
      toInput={() => undefined}
      className="max-w-2xl"
      footer={
        <>
          <Button type="submit" variant="primary" icon={<Zap />} pending={start.pending} disabledReason={whyNotRun}>
            {t('editor.start.submit')}
          </Button>
          <CancelLink {...kept} href={`/w/${workspace}/agents/${encodeURIComponent(agent.name)}`} />
        </>
      }
    >
      <KeptNotice {...kept} />
      <Card className="flex flex-col gap-4">
        <MissionField among="visible" value={mission} onChange={(chosen) => kept.change({ mission: chosen })} />
        <hr />
        <StartInputEditor input={input} run={{ timezone }} missionId={missionId} agentKind={agent.kind} />
      </Card>
    </Form>
  )
}
