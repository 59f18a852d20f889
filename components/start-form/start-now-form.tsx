'use client'

import { Play } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { MissionField } from '@/components/editor/mission-field'
import { Button, ButtonLink } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { Form } from '@/components/ui/form'
import { useReaderZone } from '@/components/ui/time'
import { currentZoneName } from '@/lib/cron/zone'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import type { MissionView } from '@/lib/subjects/missions/schemas'
import { StartInputEditor } from './start-input-editor'
import { useStartInput } from './use-start-input'

export function StartNowForm({ agent, mission }: { agent: AgentView; mission?: MissionView }): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const timezone = currentZoneName(useReaderZone())
  const [missionId, setMissionId] = useState(mission?.id ?? null)
  const input = useStartInput(agent.name, missionId)
  const caps = useRead('getCaps', { missionId: missionId ?? undefined })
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
      action={start}
      toInput={() => undefined}
      className="max-w-2xl"
      footer={
        <>
          <Button
            type="submit"
            variant="primary"
            icon={<Play />}
            pending={start.pending}
            disabledReason={agent.can.start.whyNot ?? caps.data?.blocked.start}
          >
            {t('editor.start.submit')}
          </Button>
          <ButtonLink variant="ghost" href={`/w/${workspace}/agents/${encodeURIComponent(agent.name)}`}>
            {t('ui.cancel')}
          </ButtonLink>
        </>
      }
    >
      <Card className="flex flex-col gap-4">
        <MissionField among="visible" value={missionId} valueLabel={mission?.name} onChange={setMissionId} />
        <hr />
        <StartInputEditor input={input} run={{ timezone }} missionId={missionId} agentKind={agent.kind} />
      </Card>
    </Form>
  )
}
