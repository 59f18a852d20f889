import { LOCALES, type Locale } from '@/lib/base/locale'
import { later, SECOND } from '@/lib/base/time'
import { openDefinition, resolveReferences, UnsetReference } from '@/lib/subjects/agents/builtin-definition'
import { resolveModel } from '@/lib/subjects/providers/connection'
import { applyReport } from '@/lib/workflows/execution/pushes'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { createAllowance } from './allowance'
import { converse } from './conversation'
import { type Ending, failure, JobEnded } from './ending'
import type { StoredJob } from './jobs'
import { createJournal } from './journal'
import { createRedact } from './redact'
import { createToolbox, type Toolbox } from './toolbox'

const LOGGED_STDERR_LENGTH = 2000

/** Does a job that has begun, stores its end and lets go of all that it held. */
export async function workOn(studio: RecorderStudio, job: StoredJob, signal: AbortSignal): Promise<void> {
  const { db, clock, settings, secrets } = studio
  const log = studio.log.child({ runId: job.runId })
  let locale: Locale = 'en'
  let redact = createRedact(settings, [], process.env)
  let toolbox: Toolbox | undefined

  async function perform(): Promise<Ending> {
    const { agent, ...run } = await db.run.findUniqueOrThrow({
      where: { id: job.runId },
      select: { startedAt: true, timeoutSeconds: true, agent: { select: { workspaceId: true, definition: true } } },
    })
    const user = await db.user.findUnique({ where: { id: job.request.userId }, select: { locale: true } })
    locale = LOCALES.find((each) => each === user?.locale) ?? locale
    if (!agent.definition) return { status: 'failed', why: { key: 'builtin.undeclared' } }

    const { mcpServers = {}, ...definition } = openDefinition(secrets, agent.definition)
    const target = await resolveModel(studio, agent.workspaceId, definition)
    if (!target) throw failure({ key: 'errors.noProvider' })
    const fallback = definition.fallback && (await resolveModel(studio, agent.workspaceId, definition.fallback))
    const deadline = later(run.startedAt ?? clock.now(), (run.timeoutSeconds ?? 0) * SECOND)
    redact = createRedact(settings, Object.values(mcpServers), process.env)
    signal.throwIfAborted()
    toolbox = createToolbox(resolveReferences(mcpServers, process.env), signal, (server, stderr) =>
      log.warn({ server, stderr: redact(stderr).slice(-LOGGED_STDERR_LENGTH) }, 'An MCP server failed'),
    )
    const journal = createJournal(locale, redact)
    return converse(
      { ...definition, target, fallback, deadline, clock, signal, allowance: createAllowance(studio, job, signal) },
      {
        ...definition,
        taskPrompt: String(job.request.input.taskPrompt),
        tools: await toolbox.open(),
        record: (step) => applyReport(studio, job.runId, journal.step(step)),
      },
    )
  }

  function endingOf(error: unknown): Ending {
    if (error instanceof JobEnded) return error.ending
    if (error instanceof UnsetReference) {
      return failure({ key: 'builtin.unsetReference', values: { name: error.variable } }).ending
    }
    log.error({ stack: redact(error instanceof Error ? String(error.stack) : String(error)) }, 'A built-in job broke')
    return { status: 'failed', why: { key: 'builtin.internal' } }
  }

  const ending = await perform().catch(endingOf)
  // Its programs are gone before the run ends, so that the next run cannot overlap them.
  await toolbox?.close()
  await applyReport(studio, job.runId, createJournal(locale, redact).ending(ending))
}
