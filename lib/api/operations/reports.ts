import { z } from 'zod'
import { pageOf } from '@/lib/base/schemas'
import { runFilterSchema } from '@/lib/subjects/runs/schemas'
import { exportRuns } from '@/lib/workflows/reports/export'
import { outageSchema, outagesQuerySchema } from '@/lib/workflows/reports/outage-schemas'
import { listOutages } from '@/lib/workflows/reports/outages'
import { getOverview } from '@/lib/workflows/reports/overview'
import * as schemas from '@/lib/workflows/reports/schemas'
import { getStatus } from '@/lib/workflows/reports/status'
import { getTimeline } from '@/lib/workflows/reports/timeline'
import { getTimelineLoad } from '@/lib/workflows/reports/timeline-load'
import {
  timelineLoadQuerySchema,
  timelineLoadSchema,
  timelineQuerySchema,
  timelineSchema,
} from '@/lib/workflows/reports/timeline-schemas'
import { getRunTotals } from '@/lib/workflows/reports/totals'
import { recordVisit } from '@/lib/workflows/reports/visits'
import { download, operation } from '../operation'

export const reportOperations = {
  getOverview: operation({
    http: 'GET /api/overview',
    summary: 'Say what ran in a period, what it gave and cost, what needs the caller and what is next',
    input: schemas.overviewQuerySchema,
    output: schemas.overviewSchema,
    run: getOverview,
  }),
  recordVisit: operation({
    http: 'PUT /api/overview/visit',
    summary: 'Note that the caller is looking at the overview, for its period `visit`',
    input: z.strictObject({}),
    output: schemas.visitSchema,
    run: recordVisit,
  }),
  getRunTotals: operation({
    http: 'GET /api/runs/totals',
    summary: 'Count the runs that match a filter, in all and over time',
    input: schemas.runTotalsQuerySchema,
    output: schemas.runTotalsSchema,
    run: getRunTotals,
  }),
  getTimeline: operation({
    http: 'GET /api/timeline',
    summary: 'List schedules with their past runs, coming runs and pauses, over a week down to an hour',
    input: timelineQuerySchema,
    output: timelineSchema,
    run: getTimeline,
  }),
  getTimelineLoad: operation({
    http: 'GET /api/timeline/load',
    summary: 'Count the scheduled runs of all active schedules, over a week down to an hour',
    input: timelineLoadQuerySchema,
    output: timelineLoadSchema,
    run: getTimelineLoad,
  }),
  getStatus: operation({
    http: 'GET /api/status',
    summary: "Read the engine's heartbeat, lag and nodes, and the workspace's freeze",
    input: z.strictObject({}),
    output: schemas.statusSchema,
    run: getStatus,
  }),
  listOutages: operation({
    http: 'GET /api/outages',
    summary: 'List the times when Studio could not start runs, with the runs that were missed',
    input: outagesQuerySchema,
    output: pageOf(outageSchema),
    run: listOutages,
  }),
}

export const reportDownloads = {
  exportRuns: download({
    http: 'GET /api/exports/runs',
    summary: 'Export the runs that match a filter as CSV',
    input: runFilterSchema,
    contentType: 'text/csv; charset=utf-8',
    fileName: 'runs.csv',
    open: exportRuns,
  }),
}
