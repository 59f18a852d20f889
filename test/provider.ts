import { onTestFinished } from 'vitest'
import type { ModelRequest } from '@/examples/stand-in-provider/api'
import { startStandIn, type Turn } from '@/examples/stand-in-provider/server'
import type { AiSettings } from '@/lib/settings/settings'

export type { Turn }

export const PROVIDER_KEY = 'sk-test-0123456789'

export type Script = Turn[] | ((request: ModelRequest) => Turn | Promise<Turn>)

/**
 * A stand-in for a provider, which closes with the test. A script's last turn repeats. A request that the provider
 * would refuse takes no turn, and is not among `requests`.
 */
export async function serveProvider(
  provider: AiSettings['provider'],
  script: Script,
): Promise<{ ai: AiSettings; requests: ModelRequest[] }> {
  const requests: ModelRequest[] = []
  const { baseUrl, close } = await startStandIn({
    kind: provider,
    apiKey: PROVIDER_KEY,
    models: ['own-model', 'default-model', 'text-embedding'],
    reply(request) {
      const number = requests.push(request)
      return Array.isArray(script) ? (script[number - 1] ?? script.at(-1) ?? {}) : script(request)
    },
  })
  onTestFinished(close)
  return { ai: { provider, baseUrl, apiKey: PROVIDER_KEY, model: 'default-model' }, requests }
}

/** A promise that the test settles, to hold an answer back. */
export function held<Value = void>(): { promise: Promise<Value>; resolve(value: Value): void } {
  let resolve!: (value: Value) => void
  const promise = new Promise<Value>((settle) => {
    resolve = settle
  })
  return { promise, resolve }
}
