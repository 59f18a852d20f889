import { z } from 'zod'
import { byIdSchema, pageOf } from '@/lib/base/schemas'
import { getAgentSchedule } from '@/lib/subjects/schedules/agent-schedule'
import { pauseMany, resumeMany } from '@/lib/subjects/schedules/bulk'
import { createSchedule, deleteSchedule, updateSchedule } from '@/lib/subjects/schedules/edit'
import { explainSchedule } from '@/lib/subjects/schedules/explain'
import { getSchedule, listSchedules } from '@/lib/subjects/schedules/list'
import { pauseSchedule, resumeSchedule } from '@/lib/subjects/schedules/pause'
import {
  placeholderPreviewSchema,
  placeholderQuerySchema,
  previewPlaceholders,
} from '@/lib/subjects/schedules/placeholder-preview'
import * as schemas from '@/lib/subjects/schedules/schemas'
import { listedResultSchema, listResults, listResultsSchema } from '@/lib/workflows/history/results'
import { creation, operation } from '../operation'

export const scheduleOperations = {
  listSchedules: operation({
    http: 'GET /api/schedules',
    summary: 'List schedules',
    input: schemas.listSchedulesSchema,
    output: pageOf(schemas.scheduleSchema).extend({ total: z.int() }),
    run: listSchedules,
  }),
  createSchedule: creation({
    http: 'POST /api/schedules',
    summary: 'Create a schedule',
    input: schemas.createScheduleSchema,
    output: schemas.scheduleSchema,
    status: 201,
    create: createSchedule,
    replay: getSchedule,
  }),
  pauseSchedules: operation({
    http: 'POST /api/schedules/pause',
    summary: 'Pause many schedules, or say what that would do',
    input: schemas.pauseManySchema,
    output: schemas.bulkResultSchema,
    run: pauseMany,
  }),
  resumeSchedules: operation({
    http: 'POST /api/schedules/resume',
    summary: 'Resume many schedules, or say what that would do',
    input: schemas.resumeManySchema,
    output: schemas.bulkResultSchema,
    run: resumeMany,
  }),
  getSchedule: operation({
    http: 'GET /api/schedules/{id}',
    summary: 'Read a schedule',
    input: byIdSchema,
    output: schemas.scheduleSchema,
    run: getSchedule,
  }),
  updateSchedule: operation({
    http: 'PATCH /api/schedules/{id}',
    summary: 'Edit a schedule',
    input: schemas.updateScheduleSchema,
    output: schemas.scheduleSchema,
    run: updateSchedule,
  }),
  deleteSchedule: operation({
    http: 'DELETE /api/schedules/{id}',
    summary: 'Delete a schedule, keeping its history',
    input: byIdSchema,
    output: schemas.scheduleSchema,
    run: deleteSchedule,
  }),
  pauseSchedule: operation({
    http: 'POST /api/schedules/{id}/pause',
    summary: 'Pause a schedule',
    input: schemas.pauseScheduleSchema,
    output: schemas.scheduleSchema,
    run: pauseSchedule,
  }),
  resumeSchedule: operation({
    http: 'POST /api/schedules/{id}/resume',
    summary: 'Resume a schedule from its next slot',
    input: byIdSchema,
    output: schemas.scheduleSchema,
    run: resumeSchedule,
  }),
  explainSchedule: operation({
    http: 'GET /api/schedules/{id}/explain',
    summary: 'Say what happened to a schedule at an instant, and why',
    input: schemas.explainQuerySchema,
    output: schemas.explanationSchema,
    run: explainSchedule,
  }),
  listResults: operation({
    http: 'GET /api/schedules/{id}/results',
    summary: "List a schedule's runs that had a result to report, newest first",
    input: listResultsSchema,
    output: pageOf(listedResultSchema),
    run: listResults,
  }),
  previewPlaceholders: operation({
    http: 'GET /api/placeholders',
    summary: 'List the placeholders, with the values that a run would get',
    input: placeholderQuerySchema,
    output: placeholderPreviewSchema,
    run: previewPlaceholders,
  }),
  getAgentSchedule: operation({
    http: 'GET /api/agents/{name}/schedule',
    summary: "Read an agent's schedule",
    input: schemas.agentScheduleQuerySchema,
    output: schemas.agentScheduleSchema,
    run: getAgentSchedule,
  }),
}
