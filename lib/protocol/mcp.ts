export const MCP_PATH = '/api/mcp'

/**
 * Asks Studio's MCP server for the tools that only read. Built-in agents send it to every tool server, since Studio
 * cannot know all its own addresses, and an agent that could start runs might start itself without end.
 */
export const READ_ONLY_HEADER = 'Studio-Read-Only'
