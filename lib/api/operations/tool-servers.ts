import { z } from 'zod'
import { byIdSchema, pageQuery } from '@/lib/base/schemas'
import {
  beginToolServerSignIn,
  createToolServer,
  finishToolServerSignIn,
  refreshToolServer,
  updateToolServer,
} from '@/lib/drivers/tools/operations'
import {
  createToolServerSchema,
  finishSignInSchema,
  signInSchema,
  toolServerListSchema,
  toolServerSchema,
  updateToolServerSchema,
} from '@/lib/subjects/tool-servers/schemas'
import { deleteToolServer, getToolServer, listToolServers } from '@/lib/subjects/tool-servers/tool-servers'
import { creation, operation } from '../operation'

export const toolServerOperations = {
  listToolServers: operation({
    http: 'GET /api/tool-servers',
    summary: "List the workspace's MCP servers, with their tools",
    input: z.strictObject(pageQuery),
    output: toolServerListSchema,
    run: listToolServers,
  }),
  createToolServer: creation({
    http: 'POST /api/tool-servers',
    summary: 'Add an MCP server by its address, and read its tools',
    input: createToolServerSchema,
    output: toolServerSchema,
    status: 201,
    create: createToolServer,
    replay: getToolServer,
  }),
  getToolServer: operation({
    http: 'GET /api/tool-servers/{id}',
    summary: 'Read a tool server',
    input: byIdSchema,
    output: toolServerSchema,
    run: getToolServer,
  }),
  updateToolServer: operation({
    http: 'PATCH /api/tool-servers/{id}',
    summary: 'Change a tool server, or the tools that agents may call',
    input: updateToolServerSchema,
    output: toolServerSchema,
    run: updateToolServer,
  }),
  deleteToolServer: operation({
    http: 'DELETE /api/tool-servers/{id}',
    summary: 'Delete a tool server that no agent uses',
    input: byIdSchema,
    output: toolServerSchema,
    run: deleteToolServer,
  }),
  refreshToolServer: operation({
    http: 'POST /api/tool-servers/{id}/refresh',
    summary: "Read a server's tools again",
    input: byIdSchema,
    output: toolServerSchema,
    run: refreshToolServer,
  }),
  beginToolServerSignIn: operation({
    http: 'POST /api/tool-servers/{id}/sign-in',
    summary: 'Begin signing in to a tool server with OAuth',
    input: byIdSchema,
    output: signInSchema,
    run: beginToolServerSignIn,
  }),
  finishToolServerSignIn: operation({
    http: 'POST /api/tool-server-sign-ins',
    summary: "Finish the caller's OAuth sign-in, with what the authorisation server sent back",
    input: finishSignInSchema,
    output: toolServerSchema,
    run: finishToolServerSignIn,
  }),
}
