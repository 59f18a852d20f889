import { createHash } from 'node:crypto'
import { uniqBy } from 'es-toolkit'
import type { JobCase, OutputReference, StepAddress } from './job'
import { labelSchema } from './text'

/** Of a run's outputs, only this many, the latest, have their content loaded. */
export const MAX_LOADED_OUTPUTS = 50

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|markdown)\s*(;|$)/i

export interface StepOutput extends StepAddress {
  /** Tells the output from the run's others, since an agent's ids need only be unique within a step. */
  key: string
  /** Changes with the reference and the step's status, either of which may mean that the content has changed. */
  version: string
  reference: OutputReference
}

function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24)
}

export function outputKey({ caseId, stepId }: StepAddress, { id }: OutputReference): string {
  return digest(caseId, stepId, id)
}

/** An output that names no media type is taken for text. */
export function isText({ media_type }: OutputReference): boolean {
  const mediaType = labelSchema.parse(media_type)
  return !mediaType || TEXT_TYPE.test(mediaType)
}

export function isJson({ media_type }: OutputReference): boolean {
  return /[/+]json\b/i.test(labelSchema.parse(media_type) ?? '')
}

export function hasTextOutput(cases: JobCase[]): boolean {
  return cases.some(({ steps }) => steps?.some(({ outputs }) => outputs?.some(isText)))
}

/** The outputs whose content Studio keeps, in the agent's order. */
export function loadableOutputs(cases: JobCase[]): StepOutput[] {
  const all = cases.flatMap(({ id: caseId, steps = [] }) =>
    steps.flatMap(({ id: stepId, status, outputs = [] }) =>
      outputs.filter(isText).map((reference) => ({ caseId, stepId, status, reference })),
    ),
  )
  const latest = all.slice(-MAX_LOADED_OUTPUTS).map(({ status, reference, ...step }) => ({
    ...step,
    reference,
    key: outputKey(step, reference),
    version: digest(status, reference),
  }))
  return uniqBy(latest, ({ key }) => key)
}
