import { setTimeout as sleep } from 'node:timers/promises'
import { Queue, Worker } from 'bullmq'
import { inTurns, ready, sendStart, setting } from './shared.js'

const connection = { host: '127.0.0.1', port: setting.redisPort }
const queue = new Queue('starts', { connection })
// An interval spares the worker the parsing of a cron expression for each job.
const every = setting.periodMs
const startDate = Math.ceil((Date.now() + 10_000) / every) * every

// Several workers in one process were slower: some slept through the slot for seconds.
new Worker('starts', (job) => sendStart(job.data.index), { connection, concurrency: 200 })
await inTurns((index) =>
  queue.upsertJobScheduler(
    `schedule-${index}`,
    { every, startDate },
    { data: { index }, opts: { removeOnComplete: true } },
  ),
)
await sleep(Math.max(0, startDate - every - Date.now()))
await ready()
