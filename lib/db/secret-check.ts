import { attempt } from 'es-toolkit'
import type pg from 'pg'
import { OperatorError } from '@/lib/base/operator-error'
import type { SecretBox } from '@/lib/base/secret-box'
import { hasTable } from './migrate'

/** Refuses a secret other than the one that this database was first opened with. It only reads. */
export async function checkSecret(client: pg.ClientBase, secrets: SecretBox): Promise<void> {
  if (!(await hasTable(client, 'secret_check'))) return
  const { rows } = await client.query<{ sealed: string }>('SELECT sealed FROM secret_check')
  for (const { sealed } of rows) checkSeal(sealed, secrets)
}

export function checkSeal(sealed: string, secrets: SecretBox): void {
  const [error] = attempt(() => secrets.open(sealed))
  if (error) {
    throw new OperatorError(
      'STUDIO_SECRET is not the secret that this data was encrypted with. Give the original one, or, if studio rotate-secret was interrupted, run it again. Nothing was changed.',
    )
  }
}

/** Ties a new database to the secret. Of nodes that start together with different secrets, the first wins. */
export async function rememberSecret(client: pg.ClientBase, secrets: SecretBox): Promise<void> {
  await client.query('INSERT INTO secret_check (id, sealed) VALUES (1, $1) ON CONFLICT DO NOTHING', [
    secrets.seal('studio'),
  ])
  await checkSecret(client, secrets)
}
