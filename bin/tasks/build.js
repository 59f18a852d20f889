import { rmSync } from 'node:fs'
import { markBuilt, sourceDigest } from './freshness.js'
import { ROOT, runTool } from './run.js'

const digest = sourceDigest()
rmSync(`${ROOT}dist`, { recursive: true, force: true })
for (const step of ['generate', 'build-server', 'build-kit', 'build-dashboard']) {
  await runTool(process.execPath, [`bin/tasks/${step}.js`])
}
markBuilt(digest)
