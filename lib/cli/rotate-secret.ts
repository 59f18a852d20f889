import { compact, noop } from 'es-toolkit'
import { OperatorError } from '@/lib/base/operator-error'
import { environmentSchema, HOW_TO_MAKE_A_SECRET } from '@/lib/settings/environment'
import { adoptNextSecret, prepareNextSecret } from '@/lib/settings/next-secret'
import type { SettingFlags } from '@/lib/settings/settings'
import type { Transfer } from '@/lib/workflows/operations/backup'
import { type RotationReport, rotateSecret } from '@/lib/workflows/operations/rotate'
import { type OutputOptions, print } from './output'
import { withTransfer } from './transfer'

/** `formerSecretFile` is null when the secret is given in the environment. */
type Report = RotationReport & { formerSecretFile: string | null }

export async function rotate(options: SettingFlags & OutputOptions): Promise<void> {
  const given = readNewSecret()
  const report = await withTransfer(options, (transfer) => {
    const { secret } = transfer.settings
    if (given === secret)
      throw new OperatorError('STUDIO_NEW_SECRET is the secret that is in use. Nothing was changed.')
    return process.env.STUDIO_SECRET?.trim() ? inEnvironment(transfer, given) : inDataFolder(transfer, given)
  })
  const { resealed, unreadable, formerSecretFile } = report
  const lines = [
    resealed > 0
      ? `Encrypted ${resealed.toLocaleString('en')} values with the new secret. Everyone must sign in again.`
      : 'The data is encrypted with the new secret already.',
    unreadable > 0 && `${unreadable} values could be read with neither secret, and were left as they are.`,
    formerSecretFile
      ? `The new secret is in the data folder. The old one, which older backups need, is in ${formerSecretFile}.`
      : 'Set STUDIO_SECRET to the new secret on every node. Keep the old one for as long as you keep older backups.',
    'Start Studio, and take a new backup.',
  ]
  print(options, report, compact(lines))
}

function readNewSecret(): string | undefined {
  const read = environmentSchema.shape.STUDIO_SECRET.safeParse(process.env.STUDIO_NEW_SECRET?.trim() || undefined)
  if (!read.success) throw new OperatorError(`STUDIO_NEW_SECRET ${read.error.issues[0]?.message}`)
  return read.data
}

async function inEnvironment(transfer: Transfer, given: string | undefined): Promise<Report> {
  if (!given) throw new OperatorError(`Set STUDIO_NEW_SECRET to the new secret. ${HOW_TO_MAKE_A_SECRET}`)
  return { ...(await rotateSecret(transfer, { prepare: () => given, adopt: noop })), formerSecretFile: null }
}

async function inDataFolder(transfer: Transfer, given: string | undefined): Promise<Report> {
  const { dataDir } = transfer.settings
  let formerSecretFile: string | null = null
  const report = await rotateSecret(transfer, {
    prepare: () => prepareNextSecret(dataDir, given),
    adopt() {
      formerSecretFile = adoptNextSecret(dataDir, transfer.clock.now())
    },
  })
  return { ...report, formerSecretFile }
}
