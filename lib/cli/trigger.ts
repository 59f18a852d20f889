import { type ApiOptions, connect } from './api-client'
import { findSchedule } from './find-schedule'
import { follow, RUN_DID_NOT_SUCCEED, resultLines, stateOf } from './follow'
import { print, tell } from './output'

interface TriggerOptions extends ApiOptions {
  wait?: boolean
  idempotencyKey?: string
}

export async function trigger(target: string, name: string | undefined, options: TriggerOptions): Promise<void> {
  const call = connect(options)
  const id = await findSchedule(call, target, name)
  const started = await call('triggerSchedule', { id, idempotencyKey: options.idempotencyKey })
  const announcement = `Run ${started.runId}: ${started.message}`
  if (started.status === 'not_started') process.exitCode = RUN_DID_NOT_SUCCEED
  if (!options.wait) return print(options, started, [announcement])

  tell(announcement)
  const run = await follow(call, started.runId)
  print(options, run, [`Run ${run.id} ${stateOf(run)}`, ...resultLines(run).flatMap((text) => ['', text])])
  if (run.state !== 'succeeded') process.exitCode = RUN_DID_NOT_SUCCEED
}
