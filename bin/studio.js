#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'

const main = new URL('../dist/server/main.js', import.meta.url)
if (!existsSync(main)) {
  console.error('Studio is not built. Run "npm ci && npm run build" in its folder.')
  process.exit(1)
}

// Libraries read these as they load.
process.env.NODE_ENV = 'production'
process.env.NEXT_TELEMETRY_DISABLED = '1'
// Left to itself on a large machine, V8 lets a burst's garbage grow the heap to several times what is live.
setFlagsFromString('--heap-growing-percent=40')
await import(main.href)
