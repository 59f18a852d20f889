import { auditDownloads } from './operations/audit'
import { reportDownloads } from './operations/reports'
import { systemDownloads } from './operations/system'
import { usageDownloads } from './operations/usage'

/** Every streamed file, by name. Each is declared with `download()` in its group under operations/. */
export const downloads = { ...auditDownloads, ...reportDownloads, ...systemDownloads, ...usageDownloads }

export type DownloadName = keyof typeof downloads
