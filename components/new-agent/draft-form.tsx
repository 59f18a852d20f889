import { pick } from 'es-toolkit'
import { FlaskConical } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { v4 as newId } from 'uuid'
import { ModelFields, ToolFields } from '@/components/agents/agent-fields'
import type { AgentValuesProps } from '@/components/agents/agent-values'
import { FormStep } from '@/components/agents/form-step'
import { useWorkspace } from '@/components/data/use-workspace'
import { hasRecipients } from '@/components/editor/deliver-draft'
import { DeliverFields } from '@/components/editor/deliver-fields'
import type { DraftProps } from '@/components/editor/draft'
import { MissionField } from '@/components/editor/mission-field'
import { termsOf } from '@/components/editor/timing-draft'
import { usePreview } from '@/components/editor/use-preview'
import { Deliveries } from '@/components/results/deliveries'
import { useAgent } from '@/components/start-form/use-agent'
import { Button, ButtonLink } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { Dialog } from '@/components/ui/dialog'
import { Form } from '@/components/ui/form'
import { Notice } from '@/components/ui/notice'
import { useReaderZone } from '@/components/ui/time'
import { MonthEstimate } from '@/components/usage/month-estimate'
import { currentZoneName } from '@/lib/cron/zone'
import type { AgentDraft, DraftStore } from './stored-draft'
import { TaskFields } from './task-fields'
import { TEMPLATES } from './templates'
import { TryResult } from './try-result'
import { useDraftActions } from './use-draft-actions'
import { WhenFields } from './when-fields'

interface DraftFormProps extends Pick<DraftStore, 'change'> {
  draft: AgentDraft
  onDiscard(): void
  onSaved(): void
}

export function DraftForm({ draft, change, onDiscard, onSaved }: DraftFormProps): ReactNode {
  const t = useTranslations('agents')
  const tMission = useTranslations('editor.mission')
  const workspace = useWorkspace()
  const readerZone = currentZoneName(useReaderZone())
  const zone = draft.schedule.timezone ?? readerZone
  const { tryIt, save } = useDraftActions(draft, zone)
  const { values, scheduled, runId } = draft
  const { whyNotRun } = useAgent(null, (scheduled && draft.mission?.id) || null)
  const { calendarIds, deliver } = draft.schedule
  const previewing = usePreview({ ...termsOf(draft.schedule, zone), calendarIds })
  const agentProps: AgentValuesProps = {
    values,
    change: (changes) => change((old) => ({ values: { ...old.values, ...changes } })),
  }
  const scheduleProps: DraftProps = {
    draft: draft.schedule,
    change: (changes) =>
      change((old) => ({
        schedule: { ...old.schedule, ...changes },
        timingUnread: old.timingUnread && !('cron' in changes || 'kind' in changes),
      })),
  }
  const hasTools = values.toolServers.length > 0 && values.tools?.length !== 0
  const lacksTools = TEMPLATES[draft.template].needsTools && !hasTools
  const error = save.error ?? tryIt.error
  // A save whose answer was lost, or one in another tab, has already made the agent.
  const savedAs = (error as { agent?: string } | null)?.agent

  async function startTry(): Promise<void> {
    save.reset()
    const result = await tryIt.submit(undefined)
    if (result?.ok) change(() => ({ runId: result.value.runId }))
  }

  return (
    <Form
      action={{ ...save, error }}
      className="max-w-5xl gap-6"
      toInput={() => {
        tryIt.reset()
        return undefined
      }}
      onDone={onSaved}
      footer={
        <div className="flex flex-1 flex-wrap items-center gap-2 xl:ml-64">
          {savedAs ? (
            <>
              <ButtonLink variant="primary" href={`/w/${workspace}/agents/${savedAs}`} onClick={onSaved}>
                {t('flow.openSaved')}
              </ButtonLink>
              <Button onClick={() => change(() => ({ id: newId(), runId: null }))}>{t('flow.keepAsNew')}</Button>
            </>
          ) : (
            <>
              <Button type="submit" variant="primary" pending={save.pending}>
                {t(scheduled ? 'flow.saveScheduled' : 'flow.save')}
              </Button>
              <DiscardButton onDiscard={onDiscard} />
              <p className="ml-auto text-muted text-xs">{t('flow.kept')}</p>
            </>
          )}
        </div>
      }
    >
      {/* A disabled first button keeps Enter, in a field of the first steps, from scheduling a half-made agent. */}
      <button type="submit" disabled hidden />
      <FormStep number={1} title={t('fields.model')} description={t('fields.modelText')}>
        <ModelFields {...agentProps} />
      </FormStep>
      <FormStep number={2} title={t('fields.tools')} description={t('fields.toolsText')}>
        <ToolFields {...agentProps} />
      </FormStep>
      <FormStep number={3} title={t('flow.task.title')} description={t('flow.task.text')}>
        <TaskFields draft={draft} change={change} agent={agentProps} schedule={scheduleProps} zone={zone} />
      </FormStep>
      <FormStep number={4} title={t('flow.when.title')}>
        <Checkbox
          label={t('flow.when.scheduled')}
          hint={!scheduled && t('flow.when.unscheduled')}
          checked={scheduled}
          onChange={() => change(() => ({ scheduled: !scheduled }))}
        />
        {scheduled && draft.timingUnread && <Notice tone="warning">{t('flow.when.unread')}</Notice>}
        {scheduled && <WhenFields {...scheduleProps} zone={zone} previewing={previewing} />}
      </FormStep>
      {scheduled && (
        <FormStep number={5} title={t('flow.deliver.title')} description={t('flow.deliver.text')}>
          <DeliverFields value={deliver} onChange={(changed) => scheduleProps.change({ deliver: changed })} />
          <MissionField
            among="owned"
            value={draft.mission ?? null}
            placeholder={tMission('byDefault')}
            onChange={(mission) => change(() => ({ mission }))}
          />
        </FormStep>
      )}
      <FormStep number={scheduled ? 6 : 5} title={t('flow.try.title')} description={t('flow.try.text')}>
        {lacksTools && <Notice tone="neutral">{t('flow.needsTools')}</Notice>}
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <Button icon={<FlaskConical />} pending={tryIt.pending} disabledReason={whyNotRun} onClick={startTry}>
            {t(runId ? 'flow.try.again' : 'flow.try.start')}
          </Button>
          <p className="min-w-0 flex-1 basis-64 text-muted text-sm">{t('flow.try.hint')}</p>
        </div>
        {runId && <TryResult key={runId} runId={runId} />}
        {scheduled && <MonthEstimate runs={previewing.preview?.runsInMonth ?? null} trialId={runId ?? undefined} />}
        {runId && scheduled && hasRecipients(deliver) && (
          <Deliveries runId={runId} trialRecipients={pick(deliver, ['emails', 'webhookIds'])} />
        )}
      </FormStep>
    </Form>
  )
}

function DiscardButton({ onDiscard }: Pick<DraftFormProps, 'onDiscard'>): ReactNode {
  const t = useTranslations('agents.flow')
  return (
    <Dialog
      title={t('discardTitle')}
      description={t('discardText')}
      trigger={<Button variant="ghost">{t('discard')}</Button>}
    >
      <Button variant="danger" className="self-end" onClick={onDiscard}>
        {t('discard')}
      </Button>
    </Dialog>
  )
}
