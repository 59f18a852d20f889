#!/usr/bin/env node
import { existsSync } from 'node:fs'

const main = new URL('../dist/server/main.js', import.meta.url)
if (!existsSync(main)) {
  console.error('Studio is not built. Run "npm ci && npm run build" in its folder.')
  process.exit(1)
}

// Libraries read these as they load.
process.env.NODE_ENV = 'production'
process.env.NEXT_TELEMETRY_DISABLED = '1'
await import(main.href)
