import { type AgentDefinition, type Controller, type ControllerOptions, startController } from '../../lib/kit'
import { announcer } from './announcer'
import { hostReport } from './host-report'
import { primeCounter } from './prime-counter'
import { switchboard } from './switchboard'

export interface ExampleAgents extends Controller {
  /** Makes prime-counter withdraw from scheduling, or return to it. */
  setSchedulable(schedulable: boolean): Promise<void>
}

/** Starts one controller that hosts announcer, host-report, prime-counter and switchboard. */
export async function startExampleAgents(options: Omit<ControllerOptions, 'agents'> = {}): Promise<ExampleAgents> {
  function agents(schedulable: boolean): AgentDefinition[] {
    return [announcer, hostReport, primeCounter(schedulable), switchboard(setSchedulable)]
  }
  function setSchedulable(schedulable: boolean): Promise<void> {
    return controller.register(agents(schedulable))
  }
  const controller = await startController({ ...options, agents: agents(true) })
  return { ...controller, setSchedulable }
}
