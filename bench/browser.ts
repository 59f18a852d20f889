import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { PACKAGE_ROOT } from '@/lib/settings/root'
import { ADMIN } from '@/test/process'

/** Reads the whole answer. A refusal throws. */
export async function textOf(answer: Promise<Response>): Promise<string> {
  const response = await answer
  const text = await response.text()
  if (response.status >= 400) throw new Error(`${response.url} answered ${response.status}: ${text.slice(0, 500)}`)
  return text
}

const actionIds = new Map<string, string>()

function actionId(name: string): string {
  if (actionIds.size === 0) {
    const manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, '.next/server/server-reference-manifest.json'), 'utf8'))
    for (const [id, { exportedName }] of Object.entries<{ exportedName: string }>(manifest.node)) {
      actionIds.set(exportedName, id)
    }
  }
  return actionIds.get(name) ?? ''
}

/** Calls a server action as the page at `address` would. */
export async function act(
  address: string,
  cookie: string,
  action: 'accountStep',
  ...input: unknown[]
): Promise<{ text: string; cookie: string }> {
  const headers = { cookie, 'next-action': actionId(action), origin: new URL(address).origin }
  const response = await fetch(address, { method: 'POST', headers, body: JSON.stringify(input) })
  const text = await response.text()
  if (!text.includes('"ok":true')) throw new Error(`${action} answered ${response.status}: ${text.slice(0, 500)}`)
  const cookies = response.headers.getSetCookie().map((each) => each.split(';')[0])
  return { text, cookie: cookies.join('; ') }
}

/** Asks for a change as a page of the workspace at `home` would. */
export function changeFromPage(home: string, cookie: string, name: string, input: unknown): Promise<string> {
  return textOf(fetch(`${home}/change/${name}`, { method: 'POST', headers: { cookie }, body: JSON.stringify(input) }))
}

/** Returns the admin's cookie. */
export async function signIn(url: string): Promise<string> {
  return (await act(`${url}/sign-in`, '', 'accountStep', 'signIn', ADMIN)).cookie
}

export async function createKey(
  url: string,
  cookie: string,
  workspace: string,
  kind: 'api' | 'agent',
): Promise<string> {
  const text = await changeFromPage(`${url}/w/${workspace}`, cookie, 'createKey', { name: 'Benchmark', kind })
  return JSON.parse(text).value.key
}
