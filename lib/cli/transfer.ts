import { createSystemClock } from '@/lib/base/system-clock'
import { SECOND } from '@/lib/base/time'
import { createLog } from '@/lib/settings/log'
import { readSettingsOfData, type SettingFlags } from '@/lib/settings/settings'
import type { Transfer } from '@/lib/workflows/operations/backup'
import { tell } from './output'

const TELL_EVERY_MS = 3 * SECOND

/** Runs a backup, a restore or a change of secret, and says every few seconds how far it has got. */
export async function withTransfer<Result>(
  flags: SettingFlags,
  work: (transfer: Transfer) => Promise<Result>,
): Promise<Result> {
  const settings = readSettingsOfData({ STUDIO_LOG_LEVEL: 'warn', ...process.env }, flags)
  // A signal left to itself would end the process with no clean-up.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1))
  let status = 'Starting…'
  const timer = setInterval(() => tell(status), TELL_EVERY_MS)
  return work({
    settings,
    log: createLog(settings),
    clock: createSystemClock(),
    progress(step, share) {
      status = share === undefined ? `${step}…` : `${step}: ${Math.floor(share * 100)}%`
    },
  }).finally(() => clearInterval(timer))
}
