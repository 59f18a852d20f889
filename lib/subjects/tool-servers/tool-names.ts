/** How an agent's `tools` names one server's tool and no other's. */
export function qualifiedName(server: string, tool: string): string {
  return `${server}/${tool}`
}

/** Whether an entry of an agent's `tools` means this tool. A bare name means it on each of the agent's servers. */
export function namesTool(entry: string, server: string, tool: string): boolean {
  return entry === tool || entry === qualifiedName(server, tool)
}
