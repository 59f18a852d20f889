import { exportUsage } from '@/lib/workflows/reports/export'
import { getCostEstimate } from '@/lib/workflows/reports/usage/estimate'
import { getMonthSpending, listSpending } from '@/lib/workflows/reports/usage/month'
import * as schemas from '@/lib/workflows/reports/usage/schemas'
import { getUsage } from '@/lib/workflows/reports/usage/usage'
import { download, operation } from '../operation'

export const usageOperations = {
  getUsage: operation({
    http: 'GET /api/usage',
    summary: "Add up a period's runs, tokens and cost by mission, agent, schedule or model",
    input: schemas.usageQuerySchema,
    output: schemas.usageSchema,
    run: getUsage,
  }),
  getMonthSpending: operation({
    http: 'GET /api/usage/month',
    summary: "Read this month's spending, forecast and cap, for the workspace, a mission or a schedule",
    input: schemas.monthQuerySchema,
    output: schemas.monthSpendingSchema,
    run: getMonthSpending,
  }),
  listSpending: operation({
    http: 'GET /api/usage/spending',
    summary: "List this month's spending of some missions or schedules",
    input: schemas.spendingQuerySchema,
    output: schemas.spendingListSchema,
    run: listSpending,
  }),
  getCostEstimate: operation({
    http: 'GET /api/usage/estimate',
    summary: 'Say what a number of jobs should cost, and what is left of the cap',
    input: schemas.estimateQuerySchema,
    output: schemas.estimateSchema,
    run: getCostEstimate,
  }),
}

export const usageDownloads = {
  exportUsage: download({
    http: 'GET /api/exports/usage',
    summary: "Export a period's usage as CSV",
    input: schemas.usageFilterSchema,
    contentType: 'text/csv; charset=utf-8',
    fileName: 'usage.csv',
    open: exportUsage,
  }),
}
