import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../../', import.meta.url))

/** Runs a program in the project's folder, and answers whether it succeeded. */
export async function succeeds(command, args, { env, stdio = 'inherit' } = {}) {
  const child = spawn(command, args, {
    cwd: ROOT,
    stdio,
    env: {
      ...process.env,
      PATH: `${join(ROOT, 'node_modules', '.bin')}${delimiter}${process.env.PATH}`,
      NEXT_TELEMETRY_DISABLED: '1',
      CHECKPOINT_DISABLE: '1',
      ...env,
    },
  })
  const [code] = await once(child, 'exit')
  return code === 0
}

/** Runs a step that the rest depends on. Its output goes to stderr, which leaves stdout to Studio itself. */
export async function runTool(command, args, env) {
  if (await succeeds(command, args, { env, stdio: ['ignore', 2, 2] })) return
  console.error(`"${[command, ...args].join(' ')}" failed.`)
  process.exit(1)
}
