import { byIdSchema, pageOf } from '@/lib/base/schemas'
import { byAgentNameSchema } from '@/lib/subjects/agents/schemas'
import { byOutputKeySchema, outputContentSchema } from '@/lib/subjects/runs/case-schemas'
import * as schemas from '@/lib/subjects/runs/schemas'
import { listRunStepsSchema, runStepSchema } from '@/lib/subjects/runs/trace'
import { releaseRun, stopRun } from '@/lib/workflows/execution/control'
import { replayStart } from '@/lib/workflows/execution/request'
import { executeAgent, rerun, triggerAgentSchedule, triggerSchedule } from '@/lib/workflows/execution/start'
import { agentUsageSchema, getAgentUsage } from '@/lib/workflows/history/agent-usage'
import { getRunOutput } from '@/lib/workflows/history/cases'
import { getRun, listRuns, runPageSchema } from '@/lib/workflows/history/list'
import { listRunSteps } from '@/lib/workflows/history/trace'
import { creation, operation } from '../operation'

const start = {
  output: schemas.startResultSchema,
  status: {
    of: ({ status }: schemas.StartResult): number => (status === 'queued' || status === 'pending_approval' ? 202 : 200),
    possible: [200, 202],
  },
  replay: replayStart,
}

export const runOperations = {
  listRuns: operation({
    http: 'GET /api/runs',
    summary: 'List runs, newest first',
    input: schemas.listRunsSchema,
    output: runPageSchema,
    run: listRuns,
  }),
  getRun: operation({
    http: 'GET /api/runs/{id}',
    summary: 'Read a run, with its input, attempts and steps',
    input: byIdSchema,
    output: schemas.runDetailSchema,
    run: getRun,
  }),
  listRunSteps: operation({
    http: 'GET /api/runs/{id}/steps',
    summary: "List a built-in run's model calls and tool calls, in order",
    input: listRunStepsSchema,
    output: pageOf(runStepSchema),
    run: listRunSteps,
  }),
  getRunOutput: operation({
    http: 'GET /api/runs/{id}/outputs/{key}',
    summary: "Read the content of an output of a run's step",
    input: byOutputKeySchema,
    output: outputContentSchema,
    run: getRunOutput,
  }),
  stopRun: operation({
    http: 'POST /api/runs/{id}/stop',
    summary: 'Cancel a waiting run, or ask the agent to stop a running one',
    input: byIdSchema,
    output: schemas.runDetailSchema,
    run: stopRun,
  }),
  releaseRun: operation({
    http: 'POST /api/runs/{id}/release',
    summary: 'Stop waiting for a job that timed out or cannot be followed',
    input: byIdSchema,
    output: schemas.runDetailSchema,
    run: releaseRun,
  }),
  rerun: creation({
    http: 'POST /api/runs/{id}/rerun',
    summary: 'Run a finished run again, as a new manual run',
    input: schemas.rerunSchema,
    ...start,
    create: rerun,
  }),
  triggerSchedule: creation({
    http: 'POST /api/schedules/{id}/trigger',
    summary: 'Run a schedule now',
    input: byIdSchema,
    ...start,
    create: triggerSchedule,
  }),
  triggerAgentSchedule: creation({
    http: 'POST /api/agents/{name}/schedule/trigger',
    summary: "Run an agent's schedule now",
    input: schemas.triggerAgentScheduleSchema,
    ...start,
    create: triggerAgentSchedule,
  }),
  executeAgent: creation({
    http: 'POST /api/agents/{name}/execute',
    summary: 'Start an agent now, with no schedule involved',
    input: schemas.executeSchema,
    ...start,
    create: executeAgent,
  }),
  getAgentUsage: operation({
    http: 'GET /api/agents/{name}/usage',
    summary: "Read an agent's runs and tokens today, by schedule",
    input: byAgentNameSchema,
    output: agentUsageSchema,
    run: getAgentUsage,
  }),
}
