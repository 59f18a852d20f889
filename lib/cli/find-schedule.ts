import { validate as isUuid } from 'uuid'
import { OperatorError } from '@/lib/base/operator-error'
import type { Call } from './api-client'
import { collect } from './lists'
import { columns } from './text'

/** The id of the schedule that a command names: by that id, or by its agent and, among several, its own name. */
export async function findSchedule(call: Call, target: string, name: string | undefined): Promise<string> {
  const agent = target.trim()
  if (isUuid(agent)) return agent
  // An empty filter would match the schedules of every agent.
  if (!agent) throw new OperatorError('Give an agent’s name, or an id.')
  const { items } = await collect(Number.POSITIVE_INFINITY, (page) => call('listSchedules', { agent, ...page }))
  if (items.length === 0) throw new OperatorError(`No schedule of an agent named ${agent} is visible to this key.`)
  const [match, another] = items.filter(
    (each) => name === undefined || each.name.toLowerCase() === name.trim().toLowerCase(),
  )
  if (match && !another) return match.id
  const problem = match ? `Several schedules of ${agent} fit.` : `${agent} has no schedule named ${name}.`
  const choices = columns(items.map((each) => [each.id, each.name, each.missionName]))
  throw new OperatorError([`${problem} Give the name or the id of one of these:`, ...choices].join('\n'))
}
