'use client'

import { pick } from 'es-toolkit'
import { FlaskConical } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { refuse } from '@/components/data/refuse'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { Deliveries } from '@/components/results/deliveries'
import { withEditsOnly } from '@/components/start-form/input-draft'
import { StartInputEditor } from '@/components/start-form/start-input-editor'
import { Button } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { Checkbox } from '@/components/ui/choice'
import { Field } from '@/components/ui/field'
import { Form } from '@/components/ui/form'
import { Input } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { useReaderZone } from '@/components/ui/time'
import { MonthEstimate } from '@/components/usage/month-estimate'
import type { Result } from '@/lib/base/result'
import type { JsonObject } from '@/lib/base/schemas'
import { currentZoneName } from '@/lib/cron/zone'
import { findFixedDates } from '@/lib/forms/values'
import type { InputOf } from '@/lib/server/runtime'
import type { StartResult } from '@/lib/subjects/runs/schemas'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { AgentField } from './agent-field'
import { hasRecipients } from './deliver-draft'
import { DeliverFields } from './deliver-fields'
import { baseOf, findUnreadable, plainTermsOf } from './draft'
import { CancelLink, KeptNotice } from './keeping'
import { MissionField } from './mission-field'
import { PolicyFields } from './policy-fields'
import { PreviewCard } from './preview-card'
import { SizingCard } from './sizing-card'
import { termsOf } from './timing-draft'
import { TimingFields } from './timing-fields'
import { Trial } from './trial'
import { type StartingPoint, useEditedSchedule } from './use-edited-schedule'
import { usePreview } from './use-preview'

interface ScheduleEditorProps extends StartingPoint {
  editing?: boolean
}

type Submission = Pick<InputOf<'updateSchedule'>, 'base'>

interface Start {
  agent: string
  missionId: string
  input: JsonObject
}

export function ScheduleEditor({ editing, ...initial }: ScheduleEditorProps): ReactNode {
  const t = useTranslations('editor')
  const deliverTitle = useTranslations('agents.flow.deliver')('title')
  const workspace = useWorkspace()
  const readerZone = currentZoneName(useReaderZone())
  const { kept, change, agent, chooseAgent, whyNotRun, input } = useEditedSchedule(initial)
  const { source, mission, draft } = kept.draft
  const missionId = mission?.id ?? null
  const [trial, setTrial] = useState<StartResult & { agent?: string }>()

  const scheduleId = editing ? source?.id : undefined
  const timezone = draft.timezone ?? readerZone
  const timing = termsOf(draft, timezone, source)
  const { calendarIds, timeoutSeconds, estimatedTokens } = draft
  const previewing = usePreview({
    ...{ ...timing, calendarIds, timeoutSeconds: timeoutSeconds || null, estimatedTokens },
    spreadSeconds: draft.spreadSeconds,
    agent: agent?.name,
    missionId: missionId ?? undefined,
    scheduleId,
  })
  const { preview, problem } = previewing
  const nextRun = { scheduleId, timezone: preview?.timezone, slot: preview?.next.find(({ reason }) => !reason)?.slot }
  const fixedDates = input.result.ok ? findFixedDates(input.result.value) : []

  async function withStart<Output>(send: (start: Start) => Promise<Result<Output>>): Promise<Result<Output>> {
    if (!agent) return refuse('agent', t('agent.missing'))
    if (!missionId) return refuse('missionId', t('mission.missing'))
    return input.result.ok ? send({ agent: agent.name, missionId, input: input.result.value }) : input.result
  }

  async function store(start: Start, { base }: Submission): Promise<Result<ScheduleView>> {
    if (!draft.name.trim()) return refuse('name', t('name.missing'))
    const unreadable = findUnreadable(draft)
    if (unreadable) return refuse(unreadable.field, t(`unreadable.${unreadable.expected}`))
    const schedule = { ...plainTermsOf(draft), ...timing, ...start }
    if (!editing || !source) return perform(workspace, 'createSchedule', schedule)
    // An input that the agent refuses may need just what the form has filled in.
    const refused = source.trouble?.code === 'input_rejected'
    const edited = refused ? start.input : withEditsOnly(input.view?.form ?? null, source.input, start.input)
    return perform(workspace, 'updateSchedule', { ...schedule, input: edited, id: source.id, base })
  }

  const save = useAction(
    (submission: Submission) => {
      tryOnce.reset()
      return withStart((start) => store(start, submission))
    },
    { success: t(editing ? 'saved' : 'created'), goTo: ({ id }) => `/w/${workspace}/schedules/${id}` },
  )
  const tryOnce = useAction(() =>
    withStart(({ agent: name, ...start }) => perform(workspace, 'executeAgent', { name, ...start, timezone })),
  )

  async function startTrial(): Promise<void> {
    save.reset()
    const result = await tryOnce.submit(undefined)
    if (result?.ok) setTrial({ ...result.value, agent: agent?.name })
  }

  return (
    <Form
      key={kept.formKey}
      onDone={kept.forget}
      action={{ ...save, error: save.error ?? tryOnce.error }}
      toInput={() => ({ base: source && baseOf(source) })}
      footer={
        <>
          <Button type="submit" variant="primary" pending={save.pending}>
            {t(editing ? 'save' : 'create')}
          </Button>
          <Button icon={<FlaskConical />} pending={tryOnce.pending} disabledReason={whyNotRun} onClick={startTrial}>
            {t('trial.start')}
          </Button>
          <CancelLink {...kept} href={`/w/${workspace}/schedules${source ? `/${source.id}` : ''}`} />
          <p className="basis-full text-muted text-xs">{t('trial.hint')}</p>
        </>
      }
    >
      <KeptNotice {...kept} />
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_23rem]">
        <Part title={t('parts.what')}>
          <AgentField value={agent} fixed={editing} onChange={chooseAgent} />
          <MissionField among="owned" value={mission} onChange={(chosen) => kept.change({ mission: chosen })} />
          <Field label={t('name.label')} name="name">
            <Input
              autoComplete="off"
              placeholder={t('name.placeholder')}
              value={draft.name}
              onChange={(event) => change({ name: event.target.value })}
            />
          </Field>
        </Part>
        <Part title={t('parts.when')}>
          <TimingFields
            draft={draft}
            change={change}
            zone={timezone}
            problem={problem}
            preview={preview}
            scheduleId={scheduleId}
          />
        </Part>
        <div className="flex min-w-0 flex-col gap-6 xl:sticky xl:top-6 xl:col-start-2 xl:row-span-7 xl:row-start-1">
          <Section title={t('parts.preview')}>
            <PreviewCard {...previewing} kind={draft.kind} />
          </Section>
          {preview?.sizing && (
            <Section title={t('parts.sizing')}>
              <SizingCard sizing={preview.sizing} draft={draft} change={change} />
              <MonthEstimate
                runs={preview.runsInMonth}
                agent={agent?.name}
                scheduleId={scheduleId}
                missionId={missionId ?? undefined}
                trialId={trial?.agent === agent?.name ? trial?.runId : undefined}
              />
            </Section>
          )}
        </div>
        <Part title={t('parts.input')}>
          {agent ? (
            <StartInputEditor
              key={agent.name}
              input={input}
              run={nextRun}
              missionId={missionId}
              agentKind={agent?.kind}
            />
          ) : (
            <p className="text-muted text-sm">{t('input.noAgent')}</p>
          )}
          {fixedDates.length > 0 && (
            <Notice tone="warning">{t('input.fixedDate', { fields: fixedDates.join(', ') })}</Notice>
          )}
          {agent?.kind === 'builtin' && (
            <Checkbox
              name="includePreviousResult"
              label={t('input.previousResult.label')}
              hint={t('input.previousResult.hint')}
              checked={draft.includePreviousResult}
              onChange={(event) => change({ includePreviousResult: event.target.checked })}
            />
          )}
        </Part>
        <Part title={deliverTitle}>
          <DeliverFields
            value={draft.deliver}
            stored={source?.deliverWebhooks}
            onChange={(deliver) => change({ deliver })}
          />
        </Part>
        <Part title={t('parts.policies')}>
          <PolicyFields
            comingSlots={preview?.next.map(({ slot }) => slot) ?? []}
            draft={draft}
            change={change}
            agent={agent}
            asksDuration={preview?.asksDuration ?? false}
          />
        </Part>
        {trial && <Trial key={trial.runId} started={trial} />}
        {trial && hasRecipients(draft.deliver) && (
          <div className="xl:col-start-1 empty:hidden">
            <Deliveries runId={trial.runId} trialRecipients={pick(draft.deliver, ['emails', 'webhookIds'])} />
          </div>
        )}
      </div>
    </Form>
  )
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Section title={title} className="xl:col-start-1">
      <Card className="flex flex-col gap-5">{children}</Card>
    </Section>
  )
}
