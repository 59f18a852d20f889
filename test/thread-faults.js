// Loaded into every thread of a real `studio` process with NODE_OPTIONS, to cause the fault that THREAD_FAULT names.
import { existsSync, writeFileSync } from 'node:fs'
import { getPriority } from 'node:os'
import { BroadcastChannel, isMainThread, workerData } from 'node:worker_threads'

const { THREAD_FAULT, BLOCKED_FILE } = process.env
const isEngine = Boolean(workerData?.settings)
const channel = new BroadcastChannel('thread-faults').unref()

if (isEngine && THREAD_FAULT === 'fail-to-start') throw new Error('A bug at start-up')
if (isEngine) {
  console.error(`The engine's niceness is ${getPriority()}.`)
  channel.onmessage = () => {
    throw new Error('A bug in the engine')
  }
}

/** Until the test removes the file. */
function block() {
  writeFileSync(BLOCKED_FILE, '')
  while (existsSync(BLOCKED_FILE)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
}

if (isMainThread) process.on('SIGUSR2', THREAD_FAULT === 'block-main' ? block : () => channel.postMessage('throw'))
