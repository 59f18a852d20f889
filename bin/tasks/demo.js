import { ensureBuilt, ensureInstalled } from './freshness.js'

await ensureInstalled()
await ensureBuilt()

// Libraries read these as they load.
process.env.NODE_ENV = 'production'
process.env.NEXT_TELEMETRY_DISABLED = '1'

// The demo is no part of the built server, so it runs from source.
const { register } = await import('tsx/esm/api')
register()
await import('../../examples/demo/main.ts')
