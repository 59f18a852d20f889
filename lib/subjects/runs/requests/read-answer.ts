import { isEqual } from 'es-toolkit'
import { invalid, StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import { checkInput } from '@/lib/forms/check'
import { toInput, toValues } from '@/lib/forms/values'
import { MAX_REQUEST_LENGTH, type RequestContent } from '@/lib/protocol/requests'
import { requireFittingArguments } from './check-arguments'
import { type GivenAnswer, MAX_ANSWER_LENGTH } from './schemas'

export interface Verdict {
  state: 'approved' | 'rejected' | 'answered'
  input: JsonObject | null
}

type Content<Kind> = Extract<RequestContent, { kind: Kind }>

/** What an answer means for this request. Throws if it does not suit it. */
export async function readAnswer(request: RequestContent, { approve, input }: GivenAnswer): Promise<Verdict> {
  if (JSON.stringify(input ?? '').length > MAX_REQUEST_LENGTH) {
    throw new StudioError('too_large', 'approvals.errors.tooLong', {
      field: 'input',
      values: { most: MAX_REQUEST_LENGTH },
    })
  }
  if (approve === false) {
    if (request.kind === 'form') throw invalid('approve', 'approvals.errors.rejectForm')
    if (input !== undefined) throw invalid('input', 'approvals.errors.rejectWithInput')
    return { state: 'rejected', input: null }
  }
  if (request.kind === 'question') return { state: 'answered', input: { answer: readText(request, input) } }
  if (typeof input === 'string') throw invalid('input', 'approvals.errors.needsObject')
  if (request.kind === 'form') return { state: 'answered', input: readValues(request, input) }

  if (!approve) throw invalid('approve', 'approvals.errors.needsVerdict')
  if (!input || isEqual(input, request.arguments)) return { state: 'approved', input: null }
  await requireFittingArguments(request.inputSchema, input)
  return { state: 'approved', input }
}

function readText({ choices }: Content<'question'>, input: GivenAnswer['input']): string {
  const given = typeof input === 'object' ? input.answer : input
  const text = typeof given === 'string' || typeof given === 'number' ? String(given).trim() : ''
  if (!text) throw invalid('input', 'approvals.errors.needsAnswer')
  if (text.length > MAX_ANSWER_LENGTH) throw invalid('input', 'approvals.errors.tooLong', { most: MAX_ANSWER_LENGTH })
  if (!choices?.length) return text
  const chosen =
    choices.find((choice) => choice.trim() === text) ??
    choices.find((choice) => choice.trim().toLowerCase() === text.toLowerCase())
  if (chosen === undefined) throw invalid('input', 'approvals.errors.noSuchChoice', { choices: choices.join(', ') })
  return chosen
}

function readValues({ form }: Content<'form'>, input: JsonObject | undefined): JsonObject {
  // An agent may take a missing value for a yes, so a form is never submitted by leaving its input out.
  if (!input) throw invalid('input', 'approvals.errors.needsObject')
  const [problem] = checkInput(form, input)
  if (problem) throw invalid(`input.${problem.field}`, problem.key, problem.values)
  // What is left out goes as an untouched form would send it: with its default, or as an unticked box.
  return { ...toInput(form, toValues(form, input)), ...input }
}
