import { ensureBuilt, ensureInstalled } from './freshness.js'

await ensureInstalled()
await ensureBuilt()
