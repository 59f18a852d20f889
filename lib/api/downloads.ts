import { auditDownloads } from './operations/audit'
import { reportDownloads } from './operations/reports'
import { systemDownloads } from './operations/system'

/** Every streamed file, by name. Each is declared with `download()` in its group under operations/. */
export const downloads = { ...auditDownloads, ...reportDownloads, ...systemDownloads }

export type DownloadName = keyof typeof downloads
