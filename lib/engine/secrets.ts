import { uniq } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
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

/** It rejects only before it has called `start`. */
export function startWithSecrets(
  studio: Studio,
  run: InMission,
  agent: Pick<CalledAgent, 'kind'>,
  stored: StoredInput,
  start: (input: JsonObject) => Promise<ReadAnswer>,
): Promise<ReadAnswer> {
  // Only an input with placeholders has values, so no other is searched.
  const names = stored.placeholderValues ? uniq(findSecrets(stored.input).map(({ name }) => name)) : []
  if (names.length === 0) {
    const answering = start(filledInput(stored))
    return run.hasSecrets ? answering.then((read) => hideRemembered(studio, run, read)) : answering
  }
  if (agent.kind === 'builtin') return Promise.reject(new UnsendableSecrets('secret_in_prompt', names))
  return openSecrets(studio, run.missionId).then(({ inUse, said }) => {
    const missing = names.filter((name) => !Object.hasOwn(inUse, name))
    if (missing.length > 0) throw new UnsendableSecrets('secret_missing', missing)
    return start(filledInput(stored, inUse)).then(redacting(said))
  })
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
