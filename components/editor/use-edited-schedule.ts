import { pick } from 'es-toolkit'
import { useState } from 'react'
import { useKeptDraft } from '@/components/data/use-kept-draft'
import { carriedOver, draftOf, type InputDraft } from '@/components/start-form/input-draft'
import { useAgent } from '@/components/start-form/use-agent'
import { useStartForm, useStartInput } from '@/components/start-form/use-start-input'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type Draft, draftFrom, NEW_DRAFT } from './draft'
import type { ChosenMission } from './mission-field'

export interface StartingPoint {
  /** The schedule being edited, or the one being duplicated. */
  source?: ScheduleView
  agent?: AgentView
  mission?: ChosenMission
}

interface Edited {
  /** Kept with the changes, so that a later save is merged with what others have changed since. */
  source?: ScheduleView
  agentName: string | null
  mission: ChosenMission | null
  draft: Draft
  /** By agent, so that each agent shows its own form, and going back to one loses nothing. */
  inputs: Record<string, InputDraft>
}

interface EditedSchedule extends ReturnType<typeof useAgent> {
  kept: ReturnType<typeof useKeptDraft<Edited>>
  input: ReturnType<typeof useStartInput>
  change(changes: Partial<Draft>): void
  chooseAgent(chosen: AgentView): void
}

/** What has been typed and chosen in the schedule editor. The browser keeps it until it is saved. */
export function useEditedSchedule(initial: StartingPoint): EditedSchedule {
  const kept = useKeptDraft<Edited>({
    source: initial.source,
    agentName: initial.agent?.name ?? null,
    mission: initial.mission ? pick(initial.mission, ['id', 'name']) : null,
    draft: initial.source ? draftFrom(initial.source) : NEW_DRAFT,
    inputs: {},
  })
  const { source, agentName, mission, inputs } = kept.draft
  const missionId = mission?.id ?? null
  const [picked, setPicked] = useState(initial.agent)
  const { agent, whyNotRun } = useAgent(agentName, missionId, picked)
  const view = useStartForm(agentName, missionId)
  const stored = source?.agent === agentName ? source.input : carriedOver(view?.form ?? null, source?.input ?? {})
  const input = useStartInput({
    view,
    draft: agentName && Object.hasOwn(inputs, agentName) ? (inputs[agentName] as InputDraft) : draftOf(stored),
    setDraft: (typed) => kept.change((old) => ({ inputs: { ...old.inputs, [agentName ?? '']: typed } })),
  })

  const change = (changes: Partial<Draft>): void => kept.change((old) => ({ draft: { ...old.draft, ...changes } }))

  function chooseAgent(chosen: AgentView): void {
    if (chosen.kind !== 'builtin') change({ includePreviousResult: false })
    setPicked(chosen)
    kept.change({ agentName: chosen.name })
  }

  return { kept, change, agent, chooseAgent, whyNotRun, input }
}
