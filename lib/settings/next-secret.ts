import { randomBytes } from 'node:crypto'
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { OperatorError } from '@/lib/base/operator-error'
import { secretFile } from './data-folder'

// The secret of a data folder changes in steps, so that the one which opens the data is always in a file.

/** Keeps the secret that is to replace the folder's. That of an interrupted change is taken up, since it may be in use. */
export function prepareNextSecret(dataDir: string, given: string | undefined): string {
  const file = nextFile(dataDir)
  if (!existsSync(file)) writeDurably(file, `${given ?? randomBytes(32).toString('hex')}\n`)
  const next = readFileSync(file, 'utf8').trim()
  if (given && given !== next) {
    throw new OperatorError(`An interrupted change has left ${file}. Finish it first, without STUDIO_NEW_SECRET.`)
  }
  return next
}

/** Makes it the folder's secret. Returns the file that keeps the old one, which older backups need. */
export function adoptNextSecret(dataDir: string, now: Date): string {
  const file = secretFile(dataDir)
  const former = `${file}.until-${now.toISOString().replaceAll(':', '')}`
  writeDurably(former, readFileSync(file, 'utf8'))
  renameSync(nextFile(dataDir), file)
  syncFolderOf(file)
  return former
}

function nextFile(dataDir: string): string {
  return `${secretFile(dataDir)}.next`
}

function writeDurably(file: string, text: string): void {
  writeFileSync(`${file}.partial`, text, { mode: 0o600, flush: true })
  renameSync(`${file}.partial`, file)
  syncFolderOf(file)
}

function syncFolderOf(file: string): void {
  // Windows cannot open a folder.
  if (process.platform === 'win32') return
  const descriptor = openSync(dirname(file), 'r')
  fsyncSync(descriptor)
  closeSync(descriptor)
}
