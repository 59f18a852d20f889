import { PgBoss } from 'pg-boss'
import { inTurns, ready, sendStart, setting } from './shared.js'

const boss = new PgBoss({ connectionString: setting.databaseUrl, cronMonitorIntervalSeconds: 1, useListenNotify: true })
boss.on('error', console.error)
await boss.start()
await boss.createQueue('starts', { notify: true })
await boss.work(
  'starts',
  { batchSize: 500, localConcurrency: 2, pollingIntervalSeconds: 0.5, burstWhenBatchFull: true },
  (jobs) => Promise.all(jobs.map((job) => sendStart(job.data.index))),
)
await inTurns((index) => boss.schedule('starts', '* * * * *', { index }, { key: `schedule-${index}` }))
await ready()
