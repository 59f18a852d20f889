import { byIdSchema } from '@/lib/base/schemas'
import { createBackfill, previewBackfill } from '@/lib/workflows/execution/recovery/backfill'
import { cancelBackfill, getBackfill, listBackfills } from '@/lib/workflows/execution/recovery/backfill-progress'
import * as schemas from '@/lib/workflows/execution/recovery/schemas'
import { spreadSchedules } from '@/lib/workflows/execution/recovery/spread'
import { creation, operation } from '../operation'

export const recoveryOperations = {
  previewBackfill: operation({
    http: 'GET /api/backfills/preview',
    summary: 'List the past slots that a backfill of a range would run, and what they should cost',
    input: schemas.slotRangeSchema,
    output: schemas.backfillPreviewSchema,
    run: previewBackfill,
  }),
  createBackfill: creation({
    http: 'POST /api/backfills',
    summary: "Run past slots again, each with its own date, and a schedule's one after another",
    input: schemas.createBackfillSchema,
    output: schemas.backfillSchema,
    status: 202,
    create: createBackfill,
    replay: getBackfill,
  }),
  listBackfills: operation({
    http: 'GET /api/backfills',
    summary: 'List the 10 oldest unfinished backfills',
    input: schemas.listBackfillsSchema,
    output: schemas.backfillListSchema,
    run: listBackfills,
  }),
  getBackfill: operation({
    http: 'GET /api/backfills/{id}',
    summary: "Read a backfill's progress",
    input: byIdSchema,
    output: schemas.backfillSchema,
    run: getBackfill,
  }),
  cancelBackfill: operation({
    http: 'POST /api/backfills/{id}/cancel',
    summary: "Cancel a backfill's runs that have not begun",
    input: byIdSchema,
    output: schemas.backfillSchema,
    run: cancelBackfill,
  }),
  spreadSchedules: operation({
    http: 'POST /api/schedules/spread',
    summary: 'Spread the schedules that are due in the same minute',
    input: schemas.spreadSchema,
    output: schemas.spreadResultSchema,
    run: spreadSchedules,
  }),
}
