import { z } from 'zod'
import { answerSchema, byRequestIdSchema, decisionSchema, requestSchema } from '@/lib/subjects/runs/requests/schemas'
import { reviewSchema, runDetailSchema } from '@/lib/subjects/runs/schemas'
import { answerRequest } from '@/lib/workflows/execution/answer'
import { approveRun, rejectRun } from '@/lib/workflows/execution/review'
import { getRunRequest, listDecisions } from '@/lib/workflows/history/requests'
import { operation } from '../operation'

export const approvalOperations = {
  approveRun: operation({
    http: 'POST /api/runs/{id}/approve',
    summary: 'Approve a run; the other guards are checked again',
    input: reviewSchema,
    output: runDetailSchema,
    run: approveRun,
  }),
  rejectRun: operation({
    http: 'POST /api/runs/{id}/reject',
    summary: 'Reject a run',
    input: reviewSchema,
    output: runDetailSchema,
    run: rejectRun,
  }),
  answerRequest: operation({
    http: 'POST /api/runs/{id}/answer',
    summary: "Settle one of a run's requests: approve or reject a tool call, answer a question or submit a form",
    input: answerSchema,
    output: runDetailSchema,
    run: answerRequest,
  }),
  getRunRequest: operation({
    http: 'GET /api/runs/{id}/requests/{requestId}',
    summary: "Read one of a run's requests in full, open or settled",
    input: byRequestIdSchema,
    output: requestSchema,
    run: getRunRequest,
  }),
  listDecisions: operation({
    http: 'GET /api/decisions',
    summary: 'List the latest approvals and requests that were settled or expired in the past week',
    input: z.strictObject({}),
    output: z.object({ items: z.array(decisionSchema) }),
    run: listDecisions,
  }),
}
