import { Logger, parseCronItems, run } from 'graphile-worker'
import { indexes, ready, sendStart, setting } from './shared.js'

const items = indexes.map((index) => ({
  task: 'start',
  match: '* * * * *',
  identifier: `schedule-${index}`,
  payload: { index },
}))

// Batching is what its performance guide recommends for throughput.
const batching = { localQueue: { size: 1000 }, completeJobBatchDelay: 50, failJobBatchDelay: 50 }
await run({
  connectionString: setting.databaseUrl,
  concurrency: 64,
  maxPoolSize: 10,
  logger: new Logger(() => () => {}),
  taskList: { start: ({ index }) => sendStart(index) },
  parsedCronItems: parseCronItems(items),
  preset: { worker: batching },
})
await ready()
