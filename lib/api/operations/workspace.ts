import { z } from 'zod'
import { freezeSchema, updateWorkspaceSchema, workspaceSchema } from '@/lib/subjects/workspace/schemas'
import { freezeWorkspace, getWorkspace, unfreezeWorkspace } from '@/lib/workflows/execution/freeze'
import { updateWorkspace } from '@/lib/workflows/execution/update-workspace'
import { operation } from '../operation'

export const workspaceOperations = {
  getWorkspace: operation({
    http: 'GET /api/workspace',
    summary: 'Read the workspace and its freeze',
    input: z.strictObject({}),
    output: workspaceSchema,
    run: getWorkspace,
  }),
  updateWorkspace: operation({
    http: 'PATCH /api/workspace',
    summary: 'Rename the workspace, or set its monthly cap or the currency that its pages show',
    input: updateWorkspaceSchema,
    output: workspaceSchema,
    run: updateWorkspace,
  }),
  freezeWorkspace: operation({
    http: 'POST /api/workspace/freeze',
    summary: 'Start nothing in the workspace until the freeze ends',
    input: freezeSchema,
    output: workspaceSchema,
    run: freezeWorkspace,
  }),
  unfreezeWorkspace: operation({
    http: 'POST /api/workspace/unfreeze',
    summary: 'End the freeze',
    input: z.strictObject({}),
    output: workspaceSchema,
    run: unfreezeWorkspace,
  }),
}
