// No storage at all: what sending the requests costs by itself.
import { setTimeout as sleep } from 'node:timers/promises'
import { indexes, ready, sendStart, setting } from './shared.js'

await ready()
for (;;) {
  const slot = (Math.floor(Date.now() / setting.periodMs) + 1) * setting.periodMs
  while (Date.now() < slot) await sleep(slot - Date.now())
  const waiting = indexes.values()
  const lane = async () => {
    for (const index of waiting) await sendStart(index)
  }
  await Promise.all(Array.from({ length: 64 }, lane))
}
