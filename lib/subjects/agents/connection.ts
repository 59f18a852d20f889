import type { Actor } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import { settingsFor, VARIABLES } from '@/lib/kit/settings'
import { MCP_PATH } from '@/lib/protocol/mcp'
import type { ConnectionSettings } from './schemas'

/** The key is left out, since Studio shows one only when it is made. */
export async function getConnectionSettings(studio: Studio, actor: Actor): Promise<ConnectionSettings> {
  const { apiUrl, workspace, issuer, jwksUrl } = settingsFor(studio.settings.url, actor.workspaceSlug, '')
  return {
    variables: [
      { name: VARIABLES.apiUrl, value: apiUrl },
      { name: VARIABLES.workspace, value: workspace },
      { name: VARIABLES.apiKey, value: null },
      { name: 'SUPERVAIZER_WORKSPACE_AUTH_REQUIRED', value: 'true' },
      { name: VARIABLES.issuer, value: issuer },
      { name: VARIABLES.jwksUrl, value: jwksUrl },
    ],
    mcpUrl: studio.settings.url + MCP_PATH,
  }
}
