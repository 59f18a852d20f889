import type { Logger } from 'pino'

/** Work that carries on by itself, and that a shutdown waits for. */
export interface Tasks {
  /** A failure is only logged: what the task left undone is still in the database, and is picked up again. */
  add(name: string, task: Promise<unknown>): void
  drained(): Promise<void>
}

export function createTasks(log: Logger): Tasks {
  const running = new Set<Promise<unknown>>()
  return {
    add(name, task) {
      const tracked: Promise<unknown> = task
        .catch((err) => log.warn({ err }, `Could not ${name}`))
        .then(() => running.delete(tracked))
      running.add(tracked)
    },
    async drained() {
      while (running.size > 0) await Promise.all(running)
    },
  }
}
