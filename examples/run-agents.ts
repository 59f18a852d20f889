import { startExampleAgents } from './agents'

try {
  const { url } = await startExampleAgents()
  console.log(
    `announcer, host-report, prime-counter and switchboard are registered, and listen at ${url}. Ctrl-C stops them.`,
  )
} catch (error) {
  const { message, cause } = error as Error
  console.error(`The agents could not register. ${message}${cause instanceof Error ? `: ${cause.message}` : ''}`)
  process.exitCode = 1
}
