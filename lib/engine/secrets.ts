import { uniq } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { SendStart } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import { findSecrets } from '@/lib/forms/secret-names'
import type { ReadAnswer } from '@/lib/protocol/job'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { filledInput, type StoredInput } from '@/lib/subjects/runs/filled-input'
import { NO_SECRETS, type OpenedSecrets, openSecrets, openSecretsPatiently } from '@/lib/subjects/secrets/open'

// Secrets are filled in here, as a request leaves, and taken out of its answer. No driver knows of them.

export interface InMission {
  missionId: string
  /** Whether its mission has or had any. If not, no query is made for them. */
  hasSecrets: boolean
}

/** Stops a start whose secrets cannot be filled in. Nothing was sent. */
export class UnsendableSecrets extends Error {
  constructor(
    readonly reason: 'secret_missing' | 'secret_in_prompt',
    readonly names: string[],
  ) {
    super(reason)
  }
}

export function secretsOf(studio: Studio, { missionId, hasSecrets }: InMission): Promise<OpenedSecrets> {
  return hasSecrets ? openSecrets(studio, missionId) : Promise.resolve(NO_SECRETS)
}

/** The start rejects only if nothing was sent. One that holds secrets is not encoded until it leaves. */
export function prepareWithSecrets(
  studio: Studio,
  run: InMission,
  agent: Pick<CalledAgent, 'kind'>,
  stored: StoredInput,
  prepare: (input: JsonObject) => SendStart,
): SendStart {
  // Only an input with placeholders has values, so no other is searched.
  const names = stored.placeholderValues ? uniq(findSecrets(stored.input).map(({ name }) => name)) : []
  if (names.length === 0) {
    const send = prepare(filledInput(stored))
    return run.hasSecrets ? (signal) => send(signal).then((read) => hideRemembered(studio, run, read)) : send
  }
  return async (signal) => {
    if (agent.kind === 'builtin') throw new UnsendableSecrets('secret_in_prompt', names)
    const { inUse, said } = await openSecrets(studio, run.missionId)
    const missing = names.filter((name) => !Object.hasOwn(inUse, name))
    if (missing.length > 0) throw new UnsendableSecrets('secret_missing', missing)
    return prepare(filledInput(stored, inUse))(signal).then(redacting(said))
  }
}

function redacting(said: OpenedSecrets['said']): (read: ReadAnswer) => ReadAnswer {
  return (read) => () => said(read())
}

/** An agent may echo what an earlier run gave it. An answer that cannot be redacted counts as lost. */
function hideRemembered(studio: Studio, { missionId }: InMission, read: ReadAnswer): Promise<ReadAnswer> {
  return openSecretsPatiently(studio, missionId).then(
    ({ said }) => redacting(said)(read),
    (err: unknown): ReadAnswer => {
      studio.log.warn({ err, missionId }, "A mission's secrets could not be read, so an answer was dropped")
      return () => ({ kind: 'failed', cause: 'no_answer', mayHaveArrived: true, retryable: true })
    },
  )
}
