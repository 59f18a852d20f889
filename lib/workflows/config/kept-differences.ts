import type { JsonObject } from '@/lib/base/schemas'
import type { DeclaredAgent } from './declared'
import { differingFields } from './entries'
import { byName } from './problems'
import { agentValues, scheduleValues, serverKey } from './start-file'

/** Where the result of a merge still differs from the file, such as `agent digest: approvalMode`. */
export function keptDifferences(file: DeclaredAgent[], merged: DeclaredAgent[]): string[] {
  const results = new Map(merged.map((agent) => [agent.slug, agent]))
  return file.flatMap((entry) => {
    const agent = results.get(entry.slug)
    if (!agent) return [`agent ${entry.slug}: removed`]
    const schedules = byName(agent.schedules)
    return [
      ...describe(`agent ${entry.slug}`, comparable(entry), comparable(agent)),
      ...[...byName(entry.schedules)].flatMap(([name, written]) => {
        const [subject, result] = [`schedule ${entry.slug}/${written.name}`, schedules.get(name)]
        return result ? describe(subject, scheduleValues(written), scheduleValues(result)) : [`${subject}: removed`]
      }),
    ]
  })
}

/** A stored server or address is not opened, and a stored mission has a name even where the file gives none. */
function comparable(agent: DeclaredAgent): JsonObject {
  const servers = Object.keys(agent.builtin?.mcpServers ?? {}).map((name) => [serverKey(name), true])
  return { ...agentValues(agent), ...Object.fromEntries(servers), mission: undefined, access: undefined }
}

function describe(subject: string, written: JsonObject, result: JsonObject): string[] {
  const fields = differingFields(written, result).map(({ field }) => field)
  return fields.length > 0 ? [`${subject}: ${fields.join(', ')}`] : []
}
