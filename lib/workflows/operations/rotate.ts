import { existsSync } from 'node:fs'
import { attempt, once } from 'es-toolkit'
import { OperatorError } from '@/lib/base/operator-error'
import { createSecretBox, type SecretBox } from '@/lib/base/secret-box'
import { inLongTransaction } from '@/lib/db/catalog'
import type { Tx } from '@/lib/db/client'
import { hasTable, migrate, pendingMigrations } from '@/lib/db/migrate'
import { connectDatabase } from '@/lib/db/open'
import { resealAll } from '@/lib/db/reseal'
import { SEALED_COLUMNS, VOIDED } from '@/lib/db/sealed'
import { checkSecret } from '@/lib/db/secret-check'
import { databaseFolder } from '@/lib/settings/data-folder'
import type { Transfer } from './backup'

/** A node that has been silent for this long is taken for dead. */
const SILENCE_SECONDS = 30

/** Where the new secret is kept. Both are called while the data folder is locked. */
export interface NewSecret {
  /** Gives it, once it is kept where no crash can lose it. */
  prepare(): string
  /** Called once the data is sealed with it. */
  adopt(): void
}

export interface RotationReport {
  resealed: number
  /** Values that neither secret opens. They were of no use before either, and are left as they are. */
  unreadable: number
}

/**
 * Seals all the data with a new secret, in one transaction, so an interruption leaves it whole under one of the two.
 * Either is accepted, and so a repeat finishes the work, or finds nothing left to do.
 */
export async function rotateSecret({ settings, log, progress }: Transfer, next: NewSecret): Promise<RotationReport> {
  if (!settings.databaseUrl && !existsSync(databaseFolder(settings.dataDir))) throw noData()
  const before = createSecretBox(settings.secret)
  const after = once(() => createSecretBox(next.prepare()))
  const { db, close } = await connectDatabase(settings, log, async (client) => {
    const pending = await pendingMigrations(client)
    if (!(await hasTable(client, 'secret_check'))) throw noData()
    await checkSecret(client, before).catch(() => checkSecret(client, after()))
    if (settings.databaseUrl) requireNoNode((await client.query(LIVE_NODES)).rows)
    if (pending.length > 0) await migrate(client, log)
  })
  try {
    const report = await inLongTransaction(db, (tx) =>
      rotate(tx, before, after(), (table) => progress(`Sealing ${table}`)),
    )
    next.adopt()
    return report
  } finally {
    await close()
  }
}

async function rotate(
  tx: Tx,
  before: SecretBox,
  after: SecretBox,
  onTable: (table: string) => void,
): Promise<RotationReport> {
  // A node that starts meanwhile waits at its check of the secret, and is then refused.
  await tx.$executeRawUnsafe(`LOCK ${Object.keys(SEALED_COLUMNS)}`)
  const { sealed: check } = await tx.secretCheck.findFirstOrThrow()
  const opens = (box: SecretBox, sealed: string): string | null => attempt(() => box.open(sealed))[1]
  // A repeat must not sign out those who have signed in since.
  if (opens(after, check) === null) {
    if (opens(before, check) === null) throw new OperatorError('The secret has just been changed by another command.')
    for (const statement of Object.values(VOIDED)) await tx.$executeRawUnsafe(statement)
  }
  const report = { resealed: 0, unreadable: 0 }

  function reseal(sealed: string): string {
    const text = opens(before, sealed)
    if (text !== null) report.resealed++
    else if (opens(after, sealed) === null) report.unreadable++
    return text === null ? sealed : after.seal(text)
  }

  await resealAll(tx, reseal, onTable)
  return report
}

const LIVE_NODES = `
  SELECT DISTINCT host FROM nodes WHERE NOT stopped AND "heartbeatAt" > now() - interval '${SILENCE_SECONDS} seconds'`

/** A running node would go on sealing with the old secret. The lock of a data folder keeps one out by itself. */
function requireNoNode(nodes: { host: string }[]): void {
  if (nodes.length === 0) return
  throw new OperatorError(
    `Studio is running on ${nodes.map(({ host }) => host).join(', ')}. Stop every node first. ` +
      `One that was killed counts as running for ${SILENCE_SECONDS} seconds. Nothing was changed.`,
  )
}

function noData(): OperatorError {
  return new OperatorError('There is no data here, so there is no secret to change. Check --data or DATABASE_URL.')
}
