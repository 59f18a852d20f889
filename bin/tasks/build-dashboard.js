import { existsSync, readdirSync } from 'node:fs'
import { ROOT, runTool } from './run.js'

await runTool('next', ['build'], { NODE_ENV: 'production' })

// Next links to packages that it leaves unbundled, and `npm pack` drops links.
const links = `${ROOT}.next/node_modules`
const linked = existsSync(links) ? readdirSync(links) : []
if (linked.length > 0) {
  console.error(`A page imports server code (${linked.join(', ')}). Pages reach it only through the runtime.`)
  process.exit(1)
}
