import type { VerdictEntry } from './conversation'

// What a model is told in place of a tool's answer, or before it. Like all its instructions, this is in English.

const DECLARE = 'If you finish the task without it, open your last message with [TASK_DONE]. If you cannot, say so.'
const UNANSWERED = 'If you cannot do the task without an answer, open your last message with [TASK_FAILED].'
const CUT_OFF = 'Studio was interrupted during this call, and its answer was lost.'

export const TOLD = {
  rejected: `A person rejected this call, so it was not made. Do not ask for the same call again. ${DECLARE}`,
  expired: `Nobody approved this call in time, so it was not made. Do not ask for it again. ${DECLARE}`,
  toolChanged: 'This call was not made, because its tool was removed or replaced while it waited.',
  tooLong: 'This call was not made, because it is too long to be shown to the person who must approve it.',
  tookPlace: `${CUT_OFF} A person confirmed that the call took place, so do not repeat it.`,
  didNotTakePlace: `${CUT_OFF} A person confirmed that the call did not take place. Make it again if it is still needed.`,
  declined: `The person declined to answer. ${UNANSWERED}`,
  unanswered: `Nobody answered in time. Do not ask again. ${UNANSWERED}`,
  answered: (answer: unknown): string => `The person answered: ${answer}`,
}

/** What the people who settled a call's requests changed and wrote. */
export function remarksOf(verdicts: VerdictEntry[]): string[] {
  return verdicts.flatMap(({ state, input, note }) => [
    ...(state === 'approved' && input
      ? [`A person approved this call with other arguments, which replaced yours: ${JSON.stringify(input)}`]
      : []),
    ...(note ? [`A person's note on this call: ${note}`] : []),
  ])
}
