import { isEqual } from 'es-toolkit'
import { invalid, type StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent, Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import { checkInput } from '@/lib/forms/check'
import { findUnknownPlaceholder, placeholderText } from '@/lib/forms/placeholders'
import type { Form } from '@/lib/forms/schema'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { isInputTooLarge } from './input-size'
import { alertOf } from './notices'
import { MAX_INPUT_BYTES } from './schemas'

export function requireAcceptedInput(form: Form | null, input: JsonObject): void {
  if (isInputTooLarge(input)) {
    throw invalid('input', 'errors.inputTooLarge', { kilobytes: MAX_INPUT_BYTES / 1024 })
  }
  const unknown = findUnknownPlaceholder(input)
  if (unknown) throw invalid(['input', ...unknown.path].join('.'), unknown.key, unknown.values)
  const [problem] = checkInput(form, input)
  if (problem) throw invalid(`input.${problem.field}`, problem.key, problem.values)
}

/** Any other agent gets its input and nothing beside it. */
export function whyNotIncludePreviousResult(
  { kind }: Pick<Agent, 'kind'>,
  { includePreviousResult }: { includePreviousResult?: boolean },
): StudioError | null {
  if (!includePreviousResult || kind === 'builtin') return null
  return invalid('includePreviousResult', 'placeholders.builtinOnly', {
    placeholder: placeholderText('previousResult'),
  })
}

/** Flags the agent's schedules whose stored input its form no longer accepts, and clears the flag of the others. */
export async function flagRejectedInputs(tx: Tx, agentId: string, form: Form | null, now: Date): Promise<void> {
  const schedules = await tx.schedule.findMany({
    where: { agentId, state: { not: 'ended' } },
    select: { id: true, workspaceId: true, agentId: true, missionId: true, input: true, inputProblem: true },
  })
  const changed = schedules
    .map((schedule) => ({ schedule, problem: checkInput(form, schedule.input as JsonObject)[0] ?? null }))
    .filter(({ schedule, problem }) => !isEqual(schedule.inputProblem, JSON.parse(JSON.stringify(problem))))
  await patchRows(
    tx,
    'schedules',
    changed.map(({ schedule, problem }) => ({ id: schedule.id, inputProblem: problem })),
  )
  await raiseAlerts(
    tx,
    now,
    changed
      .filter(({ schedule, problem }) => problem && !schedule.inputProblem)
      .map(({ schedule }) => alertOf(schedule, 'input_rejected')),
  )
}
