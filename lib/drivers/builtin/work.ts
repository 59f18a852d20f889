import { isOutage } from '@/lib/db/outage'
import { isLongEnoughToHide } from '@/lib/drivers/tools/secrets'
import { needsApproval } from '@/lib/subjects/agents/approval'
import { openDefinition, UnsetReference } from '@/lib/subjects/agents/builtin-definition'
import { resolveModel } from '@/lib/subjects/providers/connection'
import { findAnswer } from '@/lib/subjects/runs/requests/row'
import { loadBriefing } from '@/lib/subjects/schedules/run-briefing'
import { createAllowance } from './allowance'
import { nextStep, toPrompt } from './conversation'
import type { Departure } from './departures'
import { type Ending, failure, HandedBack, JobEnded } from './ending'
import type { TakenJob } from './jobs'
import { type Journal, type JournalStudio, loadConversation, openJournal } from './journal'
import { runSteps, type Waiting } from './loop'
import { createRedact } from './redact'
import { localeOf, toReport } from './report'
import { createToolbox, type Toolbox } from './toolbox'

/** Works on a job until it ends, waits or is handed back, then stores its steps and closes all that it opened. */
export async function workOn(
  studio: JournalStudio,
  job: TakenJob,
  signal: AbortSignal,
  closing: AbortSignal,
): Promise<Departure> {
  const { db, clock, settings, secrets } = studio
  const { runId, workspaceId, deadline } = job
  const log = studio.log.child({ runId })
  const locale = localeOf(job)
  let redact = createRedact(settings, [], process.env)
  let toolbox: Toolbox | undefined
  let journal: Journal | undefined

  async function perform(): Promise<Ending | Waiting> {
    if (!job.definition) return { status: 'failed', why: { key: 'builtin.undeclared' } }

    const definition = openDefinition(secrets, job.definition)
    const { systemPrompt, mcpServers = {}, maxSteps, maxOutputTokens, reasoningEffort } = definition
    const target = await resolveModel(studio, workspaceId, definition)
    if (!target) throw failure({ key: 'errors.noProvider' })
    const fallback = definition.fallback && (await resolveModel(studio, workspaceId, definition.fallback))
    redact = createRedact(settings, Object.values(mcpServers), process.env)
    redact.add([target.apiKey, fallback?.apiKey].filter(isLongEnoughToHide))
    const conversation = await loadConversation(studio, job)
    const ended = nextStep(conversation, maxSteps)
    signal.throwIfAborted()
    const goesOn = conversation.length > 0 && ended.kind !== 'end'
    toolbox = createToolbox(
      { ...studio, log },
      { runId, workspaceId, definition, approval: job, goesOn, signal, redact },
    )
    const opening = toolbox.open()
    // A job whose last reply is stored needs its servers only to learn the secrets that its result must not show.
    if (ended.kind === 'end')
      return opening.then(
        () => ended.ending,
        () => ended.ending,
      )
    const { tools, questionTool, instructions: serverInstructions } = await opening
    journal = openJournal(studio, job, conversation, redact, signal)
    if (journal.conversation.length === 0) {
      const briefing = await loadBriefing(db, runId, clock.now())
      const taskPrompt = String(job.request.input.taskPrompt)
      journal.append(
        toPrompt({ systemPrompt, version: job.promptVersion, questionTool, serverInstructions, briefing, taskPrompt }),
      )
    }
    const allowance = createAllowance(journal, clock, locale, signal)
    const line = { target, fallback, maxOutputTokens, reasoningEffort, deadline, clock, signal, allowance }
    return runSteps({
      ...{ line, journal, tools, questionTool, maxSteps, redact, locale, closing },
      needsApproval: (origin) => needsApproval(job, origin),
      findAnswer: (key) => findAnswer(db, runId, key),
    })
  }

  /** Undefined if the job is not over. */
  function endingOf(error: unknown): Ending | undefined {
    if (error instanceof HandedBack || isOutage(error)) return undefined
    if (error instanceof JobEnded) return error.ending
    if (error instanceof UnsetReference) {
      return failure({ key: 'builtin.unsetReference', values: { name: error.variable } }).ending
    }
    log.error({ stack: redact(error instanceof Error ? String(error.stack) : String(error)) }, 'A built-in job broke')
    return { status: 'failed', why: { key: 'builtin.internal' } }
  }

  const outcome = await perform().catch(endingOf)
  const ending = outcome?.status === 'awaiting' ? undefined : outcome
  const report = ending && toReport(ending, locale, redact)
  // A step that is still under way is what ended the job, or else was cut off.
  journal?.endStep({ status: !report ? 'unknown' : signal.aborted ? 'cancelled' : 'failed', answer: report?.message })
  // Its programs are gone before the run ends or waits, so that the next run cannot overlap them.
  const [stored] = await Promise.allSettled([journal?.flush(), toolbox?.close()])
  if (stored.status === 'rejected') {
    // A job that is to go on has only what is stored, so this counts as a crash.
    if (!report) throw stored.reason
    log.error({ err: stored.reason }, "A built-in job's last step could not be stored")
  }
  return { report: outcome?.status === 'awaiting' ? { ...outcome, suspended: true } : report }
}
