import { LOCALES } from '@/lib/base/locale'
import { isLongEnoughToHide } from '@/lib/drivers/tools/secrets'
import { openDefinition, UnsetReference } from '@/lib/subjects/agents/builtin-definition'
import { resolveModel } from '@/lib/subjects/providers/connection'
import { afterReport } from '@/lib/subjects/runs/life/report'
import { loadBriefing } from '@/lib/subjects/schedules/run-briefing'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { createAllowance } from './allowance'
import { toPrompt } from './conversation'
import { type Ending, failure, JobEnded } from './ending'
import type { BegunJob } from './jobs'
import { type Journal, type JournalStudio, openJournal } from './journal'
import { runSteps } from './loop'
import { createRedact } from './redact'
import { toReport } from './report'
import { createToolbox, type Toolbox } from './toolbox'

/** Does a job that has begun, stores its end and lets go of all that it held. */
export async function workOn(
  studio: RecorderStudio & JournalStudio,
  job: BegunJob,
  signal: AbortSignal,
): Promise<void> {
  const { db, clock, settings, secrets } = studio
  const { runId, agentId, workspaceId, deadline } = job
  const log = studio.log.child({ runId })
  const locale = LOCALES.find((each) => each === job.locale) ?? 'en'
  let redact = createRedact(settings, [], process.env)
  let toolbox: Toolbox | undefined
  let journal: Journal | undefined

  async function perform(): Promise<Ending> {
    if (!job.definition) return { status: 'failed', why: { key: 'builtin.undeclared' } }

    const definition = openDefinition(secrets, job.definition)
    const { systemPrompt, mcpServers = {}, maxSteps, maxOutputTokens, reasoningEffort } = definition
    const target = await resolveModel(studio, workspaceId, definition)
    if (!target) throw failure({ key: 'errors.noProvider' })
    const fallback = definition.fallback && (await resolveModel(studio, workspaceId, definition.fallback))
    redact = createRedact(settings, Object.values(mcpServers), process.env)
    redact.add([target.apiKey, fallback?.apiKey].filter(isLongEnoughToHide))
    signal.throwIfAborted()
    toolbox = createToolbox({ ...studio, log }, { workspaceId, definition, signal, redact })
    const { tools, instructions: serverInstructions } = await toolbox.open()
    journal = openJournal(studio, job, redact, signal)
    if (journal.conversation.length === 0) {
      const briefing = await loadBriefing(db, runId, clock.now())
      const taskPrompt = String(job.request.input.taskPrompt)
      journal.append(toPrompt({ systemPrompt, serverInstructions, briefing, taskPrompt }))
    }
    const allowance = createAllowance(journal, locale, signal)
    const line = { target, fallback, maxOutputTokens, reasoningEffort, deadline, clock, signal, allowance }
    return runSteps({ line, journal, tools, maxSteps })
  }

  function endingOf(error: unknown): Ending {
    if (error instanceof JobEnded) return error.ending
    if (error instanceof UnsetReference) {
      return failure({ key: 'builtin.unsetReference', values: { name: error.variable } }).ending
    }
    log.error({ stack: redact(error instanceof Error ? String(error.stack) : String(error)) }, 'A built-in job broke')
    return { status: 'failed', why: { key: 'builtin.internal' } }
  }

  const report = toReport(await perform().catch(endingOf), locale, redact)
  // A step that is still under way is what ended the job.
  journal?.endStep({ status: signal.aborted ? 'cancelled' : 'failed', answer: report.message })
  await Promise.all([
    journal?.flush().catch((err: unknown) => log.error({ err }, "A built-in job's last step could not be stored")),
    // Its programs are gone before the run ends, so that the next run cannot overlap them.
    toolbox?.close(),
  ])
  await studio.recorder({ id: runId, agentId, decide: (run, now) => ({ patch: afterReport(run, report, now) }) })
}
