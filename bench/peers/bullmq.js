import { Queue, Worker } from 'bullmq'
import { inTurns, ready, sendStart, setting } from './shared.js'

const WORKERS = 4
const connection = { host: '127.0.0.1', port: setting.redisPort }
const queue = new Queue('starts', { connection })
const pattern = `*/${setting.periodMs / 1000} * * * * *`

for (let count = 0; count < Math.min(WORKERS, setting.size); count++) {
  new Worker('starts', (job) => sendStart(job.data.index), { connection, concurrency: 250 })
}
await inTurns((index) =>
  queue.upsertJobScheduler(`schedule-${index}`, { pattern }, { data: { index }, opts: { removeOnComplete: true } }),
)
await ready()
