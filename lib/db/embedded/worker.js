// Runs PGlite off the main thread, and speaks PostgreSQL's wire protocol over messages.
// Plain JavaScript, because Node loads this file as it is, from the sources and from the package alike.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'

/** How PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100

/** The last PANIC or FATAL line that PostgreSQL logged, which is reported as the cause of a crash. */
let lastFatalLine

/** PGlite's file system ignores fsync. This hook uses its internals: check it with strace after each upgrade. */
class SyncedFS extends NodeFS {
  async init(pglite, options) {
    const result = await super.init(pglite, options)
    result.emscriptenOpts.preRun.push(({ NODEFS }) => {
      NODEFS.stream_ops.fsync = (stream) => {
        // A folder has no descriptor of its own.
        const isFolder = stream.nfd === undefined
        NODEFS.tryFSOperation(() => (isFolder ? syncPath(NODEFS.realPath(stream.node)) : fs.fsyncSync(stream.nfd)))
        return 0
      }
    })
    return result
  }
}

function syncPath(path) {
  const descriptor = fs.openSync(path, 'r')
  try {
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

function open(folder) {
  // -F turns fsync off, and PGlite's fdatasync does nothing.
  const startParams = [...PGlite.defaultStartParams.filter((param) => param !== '-F'), '-c', 'wal_sync_method=fsync']
  return PGlite.create({ fs: new SyncedFS(folder), startParams, onStderr })
}

function onStderr(line) {
  lastFatalLine = line.match(/(PANIC|FATAL): .*/)?.[0] ?? lastFatalLine
}

/** Ends this thread at once, writing nothing more. The next one recovers from the write-ahead log. */
function crash(error) {
  parentPort.postMessage({ kind: 'crashed', cause: lastFatalLine ?? error.message })
  process.exit(1)
}

/** PGlite swallows a PANIC, such as that of a full disk, and would go on writing from a broken state. */
function crashOnFaults({ Module }) {
  const step = Module._PostgresMainLoopOnce
  Module._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if (error.status === SQL_ERROR_STATUS) throw error
      crash(error)
    }
  }
}

/** Creates the database in a temporary folder and renames it, so an interrupted first start leaves no broken one. */
async function create(folder) {
  const draft = `${folder}.new`
  fs.rmSync(draft, { recursive: true, force: true })
  fs.mkdirSync(draft, { mode: 0o700 })
  await (await open(draft)).close()
  for (const path of ['.', ...fs.readdirSync(draft, { recursive: true })]) syncPath(join(draft, path))
  fs.renameSync(draft, folder)
  syncPath(dirname(folder))
}

/** The bytes with which PostgreSQL ends its reply when no transaction is open. */
const READY_AND_IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1')

/** All connections share PGlite's one session, so requests wait here in order while another's transaction is open. */
const waiting = []
let holder = null
let serving = false

function submit(request) {
  // A request never passes an earlier one of its own connection.
  const place = request.first ? waiting.findLastIndex(({ first }) => first) + 1 : waiting.length
  waiting.splice(place, 0, request)
  if (!serving) serve().catch(crash)
}

async function serve() {
  serving = true
  for (;;) {
    const index = holder ? waiting.findIndex(({ port }) => port === holder || !port) : 0
    if (index < 0 || waiting.length === 0) break
    await handle(waiting.splice(index, 1)[0])
    // Lets the requests of other connections join the line.
    await setImmediate()
  }
  serving = false
}

async function handle({ kind, port, bytes }) {
  if (kind === 'close') {
    await database.close()
    process.exit()
  } else if (kind === 'disconnect') {
    if (database.isInTransaction()) await database.exec('ROLLBACK')
    holder = null
  } else {
    const chunks = []
    await database.execProtocolRawStream(bytes, { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) })
    const reply = Buffer.concat(chunks)
    holder = reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE) ? null : port
    if (reply.length === 0) return
    const copy = new Uint8Array(reply)
    port.postMessage(copy, [copy.buffer])
  }
}

if (!fs.existsSync(workerData.folder)) await create(workerData.folder).catch(crash)
const database = await open(workerData.folder).catch(crash)
crashOnFaults(database)

parentPort.on('message', ({ kind, port, first }) => {
  if (kind === 'close') return submit({ kind })
  port.on('message', (bytes) => submit({ kind: 'query', port, first, bytes }))
  port.on('close', () => submit({ kind: 'disconnect', port }))
  port.postMessage('accepted')
})
parentPort.postMessage({ kind: 'ready' })
