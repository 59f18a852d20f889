// Runs PGlite off the main thread, and speaks PostgreSQL's wire protocol over messages.
// Plain JavaScript, because Node loads this file as it is, from the sources and from the package alike.
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'

/** PGlite's file system ignores fsync. This hook uses its internals: check it with strace after each upgrade. */
class SyncedFS extends NodeFS {
  async init(pglite, options) {
    const result = await super.init(pglite, options)
    result.emscriptenOpts.preRun.push(({ NODEFS }) => {
      NODEFS.stream_ops.fsync = (stream) => {
        // A folder has no descriptor of its own.
        if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node))
        else fs.fsyncSync(stream.nfd)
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
  return PGlite.create({ fs: new SyncedFS(folder), startParams })
}

/** Builds the database aside and moves it into place whole, so that an interrupted first start leaves nothing in the way. */
async function create(folder) {
  const draft = `${folder}.new`
  fs.rmSync(draft, { recursive: true, force: true })
  fs.mkdirSync(draft, { mode: 0o700 })
  await (await open(draft)).close()
  for (const path of ['.', ...fs.readdirSync(draft, { recursive: true })]) syncPath(join(draft, path))
  fs.renameSync(draft, folder)
  syncPath(dirname(folder))
}

async function handle(request) {
  if (request.kind === 'close') {
    await database.close()
    process.exit()
  } else if (request.kind === 'reset') {
    if (database.isInTransaction()) await database.exec('ROLLBACK')
  } else {
    const chunks = []
    await database.execProtocolRawStream(request.bytes, { onRawData: (chunk) => chunks.push(Buffer.from(chunk)) })
    if (chunks.length === 0) return
    const bytes = new Uint8Array(Buffer.concat(chunks))
    parentPort.postMessage({ connection: request.connection, bytes }, [bytes.buffer])
  }
}

if (!fs.existsSync(workerData.folder)) await create(workerData.folder)
const database = await open(workerData.folder)

// A failure here is left unhandled on purpose: it ends the thread, and the next connection starts a new one.
let queue = Promise.resolve()
parentPort.on('message', (request) => {
  queue = queue.then(() => handle(request))
})
parentPort.postMessage('ready')
