import { byIdSchema } from '@/lib/base/schemas'
import { listRunDeliveries, sendRunResult } from '@/lib/workflows/notifications/results/deliveries'
import { runDeliveriesSchema, sendResultSchema } from '@/lib/workflows/notifications/results/schemas'
import { creation, operation } from '../operation'

export const resultOperations = {
  listRunDeliveries: operation({
    http: 'GET /api/runs/{id}/deliveries',
    summary: "See who got a run's result, or why nobody did",
    input: byIdSchema,
    output: runDeliveriesSchema,
    run: listRunDeliveries,
  }),
  sendRunResult: creation({
    http: 'POST /api/runs/{id}/deliveries',
    summary: "Send a run's result now, to its schedule's recipients or to others",
    input: sendResultSchema,
    output: runDeliveriesSchema,
    status: 202,
    create: sendRunResult,
    replay: listRunDeliveries,
  }),
}
