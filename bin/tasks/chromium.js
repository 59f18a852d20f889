import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The headless shell comes first because it needs much less CPU. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']

/** The browser named by CHROMIUM_PATH, else one on PATH. With neither, Playwright uses its own. */
export function findChromium() {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH
  const folders = (process.env.PATH ?? '').split(delimiter)
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
}
