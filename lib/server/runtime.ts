import type { InputOf, OperationName, OutputOf } from '@/lib/api/registry'
import type { Locale } from '@/lib/base/locale'
import type { Result } from '@/lib/base/result'
import type { AccountSteps, SignedIn } from '@/lib/subjects/people/account-types'

export type { InputOf, OperationName, OutputOf } from '@/lib/api/registry'
export type { Failure, Result } from '@/lib/base/result'
export type * from '@/lib/subjects/people/account-types'

export type Perform<Caller = Headers> = <Name extends OperationName>(
  caller: Caller,
  workspace: string,
  locale: Locale,
  name: Name,
  input: InputOf<Name>,
  /** Ignored unless the operation creates something. */
  idempotencyKey?: string,
) => Promise<Result<OutputOf<Name>>>

/**
 * All that pages, routes and server actions can reach. `headers` are the request's own. A caller who is signed out gets 401,
 * and one who is no member of the workspace 404.
 */
export interface Runtime {
  signedIn(headers: Headers): Promise<SignedIn | null>
  /** The JSON of a change that a page sent, within the limits of size and depth. Never throws. */
  readBody(request: Request, locale: Locale): Promise<Result<unknown>>
  /** Never throws. */
  perform: Perform
  /** As `perform`, but refuses with 405 whatever is not a GET. */
  read: Perform
  /** As `read`, for a page that has already read the session of this request and need not read it again. */
  readAs: Perform<SignedIn>
  /** A file named in lib/api/downloads.ts, or a JSON error, ready for a route handler to return. */
  download(headers: Headers, workspace: string, locale: Locale, name: string, input: unknown): Promise<Response>
  account: AccountSteps
}

// The server and Next each load their own copy of this module, so the runtime is shared through globalThis.
const KEY = Symbol.for('studio')
const shared = globalThis as { [KEY]?: Runtime }

export function publishRuntime(runtime: Runtime): void {
  shared[KEY] = runtime
}

export function getRuntime(): Runtime {
  const runtime = shared[KEY]
  if (!runtime) throw new Error('These pages need the Studio server. Start it with `studio start`.')
  return runtime
}
