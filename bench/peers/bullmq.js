import { Queue, Worker } from 'bullmq'
import { inTurns, ready, sendStart, setting } from './shared.js'

const connection = { host: '127.0.0.1', port: setting.redisPort }
const queue = new Queue('starts', { connection })
const pattern = '* * * * *'

// Several workers in one process were slower: some slept through the slot for seconds.
new Worker('starts', (job) => sendStart(job.data.index), { connection, concurrency: 200 })
await inTurns((index) =>
  queue.upsertJobScheduler(`schedule-${index}`, { pattern }, { data: { index }, opts: { removeOnComplete: true } }),
)
await ready()
