import { useTranslations } from 'next-intl'
import { fieldsOf, findUnreadableNumber } from '@/components/agents/agent-values'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { type Action, useAction } from '@/components/data/use-action'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { findUnreadableTiming, termsOf } from '@/components/editor/timing-draft'
import type { Failure, Result } from '@/lib/base/result'
import type { StartResult } from '@/lib/subjects/runs/schemas'
import type { SavedAgent } from '@/lib/workflows/registration/schemas'
import type { AgentDraft } from './stored-draft'

interface DraftActions {
  tryIt: Action<undefined, StartResult>
  save: Action<undefined, SavedAgent>
}

/** The request groups its fields under `agent` and `schedule`, and the form does not. */
function withPlainField<Output>(result: Result<Output>): Result<Output> {
  if (result.ok || !result.error.field) return result
  const { field, message } = result.error
  const plain = field.replace(/^(agent|schedule)\./, '')
  return { ...result, error: { ...result.error, field: plain, message: message.replace(field, plain) } }
}

export function useDraftActions(draft: AgentDraft, timezone: string): DraftActions {
  const t = useTranslations('agents')
  const tEditor = useTranslations('editor')
  const workspace = useWorkspace()
  const { data: providers } = useRead('listProviders', { limit: 1 })
  const { id, name, taskPrompt, values, scheduled } = draft
  const agent = { name, ...fieldsOf(values) }
  const input = { taskPrompt }
  const missionId = scheduled ? draft.mission?.id : undefined

  function findMissing(needsTask: boolean): Failure | undefined {
    if (!agent.provider && providers?.default === null) return refuse('provider', t('fields.providerMissing'))
    if (agent.provider && !agent.model) return refuse('model', t('fields.modelMissing'))
    const unreadable = findUnreadableNumber(agent)
    if (unreadable) return refuse(unreadable, t('guards.notANumber'))
    if (!name.trim()) return refuse('name', t('fields.nameMissing'))
    return needsTask && !taskPrompt.trim() ? refuse('input.taskPrompt', t('flow.task.missing')) : undefined
  }

  async function start(): Promise<Result<StartResult>> {
    const stored = await perform(workspace, 'storeAgentDraft', { id, agent })
    return stored.ok
      ? perform(workspace, 'executeAgent', { name: stored.value.name, missionId, input, timezone })
      : stored
  }

  async function store(): Promise<Result<SavedAgent>> {
    const unreadable = scheduled && findUnreadableTiming(draft.schedule)
    if (unreadable) return refuse(unreadable.field, tEditor(`unreadable.${unreadable.expected}`))
    const { calendarIds, includePreviousResult, deliver } = draft.schedule
    const schedule = {
      name,
      missionId,
      input,
      ...termsOf(draft.schedule, timezone),
      calendarIds,
      includePreviousResult,
      deliver,
    }
    return perform(workspace, 'saveAgentDraft', { id, agent, schedule: scheduled ? schedule : undefined })
  }

  const tryIt = useAction(async (_: undefined) => findMissing(true) ?? withPlainField(await start()))
  const save = useAction(async (_: undefined) => findMissing(scheduled) ?? withPlainField(await store()), {
    success: (saved) => t(saved.scheduleId ? 'flow.savedScheduled' : 'flow.saved', { name: saved.agent.displayName }),
    goTo: (saved) =>
      `/w/${workspace}/${saved.scheduleId ? `schedules/${saved.scheduleId}` : `agents/${saved.agent.name}`}`,
  })
  return { tryIt, save }
}
