import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { omitBy } from 'es-toolkit'
import { PACKAGE_ROOT } from '@/lib/settings/root'

export interface ReadmeStep {
  /** The next words that the step puts in bold or as code: what to press, fill in, type or run. */
  next(): string
  /** Those that have not been taken. */
  rest(): string[]
}

/** The numbered steps of the README, or of a page of the manual. */
export function readmeSteps(page = 'README.md'): ReadmeStep[] {
  const steps = readFileSync(join(PACKAGE_ROOT, page), 'utf8').match(/^\d\. .*(\n {3}.*)*/gm) ?? []
  return steps.map((step) => {
    const words = [...step.replace(/\s+/g, ' ').matchAll(/`(.+?)`|\*\*(.+?)\*\*/g)].map(
      ([, code, bold]) => code ?? bold,
    )
    return {
      next(): string {
        const word = words.shift()
        if (!word) throw new Error(`${page} says nothing more in this step:\n${step}`)
        return word
      },
      rest: () => words as string[],
    }
  })
}

export interface Terminal {
  /** Types or pastes the text, and presses Enter. */
  enter(text: string): void
  output(): string
  /** Ends the shell and whatever it runs. */
  close(): Promise<void>
}

/** A shell in the project's folder. It inherits no agent's settings, so an agent can reach only the test's Studio. */
export function openTerminal(): Terminal {
  const env = omitBy(process.env, (_, name) => String(name).startsWith('SUPERVAIZE')) as NodeJS.ProcessEnv
  const shell = spawn('sh', { cwd: PACKAGE_ROOT, env, detached: true })
  let output = ''
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (output += chunk))
  const closed = once(shell, 'close')
  return {
    enter: (text) => void shell.stdin.write(`${text}\n`),
    output: () => output,
    async close(): Promise<void> {
      if (shell.exitCode === null && shell.signalCode === null) process.kill(-(shell.pid as number), 'SIGKILL')
      await closed
    },
  }
}
