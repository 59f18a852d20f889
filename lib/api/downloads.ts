/** Every streamed file, by name. Each is declared with `download()` in its group under operations/. */
export const downloads = {}

export type DownloadName = keyof typeof downloads
