import type { AwaitingStep, JobCase, JobReport } from './job'
import { hasEnded } from './job-state'
import { type JobRequest, MAX_KEY_LENGTH } from './requests'
import type { StepForm } from './step-form'

/** A step that awaits a person, and says where the answer goes. */
export interface AskingStep extends AwaitingStep {
  /** The key of its request. It holds the step's address, so that an answer needs nothing else to be sent. */
  key: string
  title: string
  /** Set when the job has several cases, whose steps may all bear one title. */
  caseTitle?: string
}

export function askingSteps(cases: JobCase[]): AskingStep[] {
  return cases.flatMap(({ id: caseId, title = caseId, status, steps = [] }) =>
    steps.flatMap(({ id: stepId, awaiting, ...step }) => {
      if (!awaiting || hasEnded(status)) return []
      const key = JSON.stringify([caseId, stepId, awaiting.surface, awaiting.action])
      const titles = { title: step.title ?? stepId, caseTitle: cases.length > 1 ? title : undefined }
      return Buffer.byteLength(key) > MAX_KEY_LENGTH ? [] : { ...awaiting, ...titles, caseId, stepId, key }
    }),
  )
}

export function stepOfKey(key: string): AwaitingStep {
  const [caseId, stepId, surface, action] = JSON.parse(key)
  return { caseId, stepId, surface, action }
}

/** `loaded` is null when the agent has no form for the step. The fields that the step lists then stand in for it. */
export function requestOfStep(step: AskingStep, loaded: StepForm | null): JobRequest {
  const form = loaded ?? { fields: step.fields ?? [] }
  const title = form.title ?? step.title
  return { key: step.key, kind: 'form', title: step.caseTitle ? `${step.caseTitle}: ${title}` : title, form }
}

/** An agent may accept an answer and say no more. The step's wait is then over, or it would be asked again. */
export function withAnsweredStep(report: JobReport, { caseId, stepId }: AwaitingStep): JobReport {
  const { cases = [] } = report
  if (cases.some(({ id, steps }) => id === caseId && steps?.some((step) => step.id === stepId))) return report
  return { ...report, cases: [...cases, { id: caseId, steps: [{ id: stepId, status: 'completed' }] }] }
}
