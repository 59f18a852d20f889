import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { RequestContent } from '@/lib/protocol/requests'
import { audit } from '@/lib/subjects/audit/record'
import { auditedValues } from '@/lib/subjects/runs/requests/audited'
import { awaitDelivery } from '@/lib/subjects/runs/requests/life'
import { readAnswer } from '@/lib/subjects/runs/requests/read-answer'
import { whyNotAnswer, whyNotReject } from '@/lib/subjects/runs/requests/rules'
import type { answerSchema } from '@/lib/subjects/runs/requests/schemas'
import { auditOfRequest, storeRequestChanges } from '@/lib/subjects/runs/requests/store'
import { summarize } from '@/lib/subjects/runs/requests/summary'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { findAndLockRun, findRun } from '@/lib/workflows/history/find'
import { getRun } from '@/lib/workflows/history/list'
import { findRequest } from '@/lib/workflows/history/requests'

/** Stores the answer, once. The engine of any node then takes it to the job. */
export async function answerRequest(
  studio: Studio,
  actor: Actor,
  { id, requestId, ...given }: z.output<typeof answerSchema>,
): Promise<RunDetail> {
  const { db, clock } = studio
  const whyNot = given.approve === false ? whyNotReject : whyNotAnswer
  // A request's content never changes, so the answer is checked against it before anything is locked.
  const seenAccess = await findRun(studio, db, actor, id)
  const seen = await findRequest(db, id, requestId)
  enforce(whyNot(seenAccess, seen, clock.now()))
  const content: RequestContent = JSON.parse(seen.content)
  const { state, input } = await readAnswer(content, given)
  const note = given.note || null
  // The list of decisions must show the arguments that were approved, and not those that they replaced.
  const changed = content.kind === 'tool' && input ? await summarize({ ...content, arguments: input }) : {}

  await db.$transaction(async (tx) => {
    const access = await findAndLockRun(studio, tx, actor, id)
    const request = await findRequest(tx, id, requestId)
    const now = clock.now()
    enforce(whyNot(access, request, now))
    const answer = { state, input: input && JSON.stringify(input), note, answeredBy: actor.name }
    const patch = { ...answer, ...changed, ...awaitDelivery(access.run.suspendedAt !== null, now) }
    await storeRequestChanges(tx, [{ request, patch }], now)
    const details = { ...auditedValues(content, input), note: note ?? undefined, scheduleId: access.run.scheduleId }
    await audit(tx, actor, now, [auditOfRequest(request, state, details)])
  })
  studio.wake()
  return getRun(studio, actor, { id })
}
