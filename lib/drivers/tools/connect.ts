import type { Redactor } from '@/lib/base/redact'
import { openEndpoint, type ToolServerRow } from '@/lib/subjects/tool-servers/find'
import { createMcpSession, type McpSession } from './mcp'
import type { ToolStudio } from './refresh'
import { secretsOf } from './secrets'
import { createAuthProvider } from './tokens'

/** A session with one of a workspace's servers, whose secrets join `redact`. What was typed is sent as it is. */
export function connectTo(
  studio: ToolStudio,
  server: ToolServerRow,
  signal: AbortSignal,
  redact: Redactor,
): McpSession {
  const endpoint = openEndpoint(studio.secrets, server)
  redact.add(secretsOf(endpoint))
  return createMcpSession(endpoint, signal, createAuthProvider(studio, server, redact))
}
