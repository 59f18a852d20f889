import { previewCron, previewSchedule } from '@/lib/subjects/schedules/preview'
import * as schemas from '@/lib/subjects/schedules/preview-schemas'
import { operation } from '../operation'

export const cronOperations = {
  previewCron: operation({
    http: 'GET /api/cron/preview',
    summary: 'Read a cron expression, an interval or a single time back, with its next runs',
    input: schemas.cronPreviewQuerySchema,
    output: schemas.cronPreviewSchema,
    run: previewCron,
  }),
  previewSchedule: operation({
    http: 'GET /api/schedules/preview',
    summary: 'Say what a schedule would do and cost, before it is saved',
    input: schemas.schedulePreviewQuerySchema,
    output: schemas.schedulePreviewSchema,
    run: previewSchedule,
  }),
}
