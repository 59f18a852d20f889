import { isPlainObject } from 'es-toolkit'
import { createAccountSteps } from '@/lib/api/account-steps'
import { readJsonBody } from '@/lib/api/body'
import { downloads } from '@/lib/api/downloads'
import { failureResponse, toFailure } from '@/lib/api/failure'
import type { Download, Operation } from '@/lib/api/operation'
import { openDownload, perform } from '@/lib/api/perform'
import { operations } from '@/lib/api/registry'
import { toRoute } from '@/lib/api/routes'
import type { ApiStudio } from '@/lib/api/studio'
import { StudioError } from '@/lib/base/errors'
import { actorOf, readSignedIn, requireActor, requireSignedIn } from '@/lib/subjects/people/visitor'
import type { Perform, Runtime, SignedIn } from './runtime'

const MAX_CHANGE_BYTES = 4 * 1024 * 1024

export function createRuntime(studio: ApiStudio): Runtime {
  const identify = (headers: Headers): Promise<SignedIn> => requireSignedIn(studio, headers)

  function performer<Caller>(
    signedInOf: (caller: Caller) => SignedIn | Promise<SignedIn>,
    { readOnly }: { readOnly: boolean },
  ): Perform<Caller> {
    return async (caller, workspace, locale, name, input, idempotencyKey) => {
      try {
        const actor = actorOf(await signedInOf(caller), locale, workspace)
        const operation = named<Operation>(operations, name)
        if (readOnly && toRoute(operation.http).method !== 'GET') {
          throw new StudioError('method_not_allowed', 'api.notARead')
        }
        const takesKey = operation.idempotent && idempotencyKey && isPlainObject(input)
        const request = takesKey ? { ...input, idempotencyKey } : input
        return { ok: true, value: (await perform(studio, actor, operation, request)) as never }
      } catch (error) {
        return toFailure(studio, error, locale)
      }
    }
  }

  return {
    signedIn: (headers) => readSignedIn(studio, headers),
    readBody: (request, locale) =>
      readJsonBody(request, MAX_CHANGE_BYTES).then(
        (value) => ({ ok: true, value }),
        (error) => toFailure(studio, error, locale),
      ),
    perform: performer(identify, { readOnly: false }),
    read: performer(identify, { readOnly: true }),
    readAs: performer((signedIn) => signedIn, { readOnly: true }),
    async download(headers, workspace, locale, name, input) {
      try {
        const actor = await requireActor(studio, { headers, locale }, workspace)
        return await openDownload(studio, actor, named<Download>(downloads, name), input)
      } catch (error) {
        return failureResponse(toFailure(studio, error, locale))
      }
    },
    account: createAccountSteps(studio),
  }
}

/** The name comes from the browser, so it may be anything, such as `constructor`. */
function named<Entry>(registry: Record<string, Entry>, name: string): Entry {
  if (typeof name !== 'string' || !Object.hasOwn(registry, name)) throw new StudioError('not_found', 'api.noOperation')
  return registry[name] as Entry
}
