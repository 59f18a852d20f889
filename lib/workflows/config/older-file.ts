import { createHash } from 'node:crypto'
import { stat } from 'node:fs/promises'
import type { Studio } from '@/lib/context/studio'
import { isAnotherNodeRunning } from '@/lib/workflows/health/status'
import { type FileVersion, loadSettingsRecord } from './start-file'

export async function versionOfFile(path: string, text: string): Promise<FileVersion> {
  const { mtime } = await stat(path)
  return { digest: createHash('sha256').update(text).digest('base64url'), modifiedAt: mtime.toISOString() }
}

/**
 * Whether this node has only missed an update: its file is older than the one that was applied last, and other nodes
 * are at work. With none at work, an older file is a rollback.
 */
export async function isLeftBehind(studio: Studio, workspaceId: string, version: FileVersion): Promise<boolean> {
  const { version: last } = await loadSettingsRecord(studio.db, workspaceId)
  const isOlder = last !== undefined && last.digest !== version.digest && version.modifiedAt < last.modifiedAt
  return isOlder && isAnotherNodeRunning(studio)
}
