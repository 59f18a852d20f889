import { ACTIONS, SURFACES } from '@/lib/protocol/names'
import type { Input, Question, StepContext, StepOutput } from './types'

export interface Step {
  id: string
  title: string
  status: 'active' | 'awaiting' | 'completed' | 'failed' | 'cancelled'
  cost?: number
  outputs: StepOutput[]
  /** Set while the step awaits a person. */
  asking?: { question: Question; answer(input: Input): void }
}

export function contextOfStep(step: Step): StepContext {
  return {
    output: (output) => void step.outputs.push({ ...output }),
    addCost(dollars) {
      step.cost = (step.cost ?? 0) + dollars
    },
  }
}

/** The step as a job's state lists it: its outputs without their content. */
export function stateOfStep({ id, title, status, cost, outputs, asking }: Step): Input {
  const awaiting = asking && {
    reason: 'human_input',
    surface: SURFACES.awaiting,
    action: ACTIONS.submit,
    fields: asking.question.fields.map((field) => ({ type: 'string', ...field })),
  }
  const references = outputs.map(({ title, type = 'text', mediaType = 'text/markdown' }, index) => ({
    id: outputId(id, index),
    type,
    title,
    media_type: mediaType,
  }))
  return { id, activity: 'operation', title, status, cost, awaiting, outputs: references }
}

function outputId(stepId: string, index: number): string {
  return `${stepId}.${index + 1}`
}

export function findOutput(steps: Step[], id: unknown): StepOutput | undefined {
  return steps.flatMap((step) => step.outputs.filter((_, index) => outputId(step.id, index) === id))[0]
}

/** The document of the surface that shows a question. */
export function documentOf(title: string, { fields, document, submitLabel }: Question): Input {
  const form = { title, fields, submit: { action: ACTIONS.submit, label: submitLabel } }
  if (!document) return { type: 'Form', ...form }
  const reviewed = { title: document.title, field: document.field, language: 'markdown', value: document.text }
  return { type: 'DocumentReview', ...form, document: reviewed }
}
