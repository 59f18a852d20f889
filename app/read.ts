import { pickBy } from 'es-toolkit'
import type { Metadata } from 'next'
import { forbidden, notFound } from 'next/navigation'
import { getLocale, getTranslations } from 'next-intl/server'
import { cache } from 'react'
import type { MessageKey } from '@/lib/base/phrase'
import { getRuntime, type InputOf, type OperationName, type OutputOf, type Result } from '@/lib/server/runtime'
import { requireMembership, requireSession } from './session'

type Query = Record<string, string | string[] | undefined>

/** What Next hands a page; `Params` names the path's parts after the workspace. */
export interface PageProps<Params extends string = never> {
  params: Promise<Record<'workspace' | Params, string>>
  searchParams: Promise<Query>
}

// The input is text, so that a layout, a page and its title share one read.
const readOnce = cache(async (workspace: string, name: OperationName, input: string) => {
  await requireMembership(workspace)
  return getRuntime().readAs(await requireSession(), workspace, await getLocale(), name, JSON.parse(input))
})

/** As `read`, but gives the page any refusal to show, such as that of a filter mistyped in the address. */
export async function tryRead<Name extends OperationName>(
  workspace: string,
  name: Name,
  input: InputOf<Name>,
): Promise<Result<OutputOf<Name>>> {
  const result = await readOnce(workspace, name, JSON.stringify(input))
  if (!result.ok && result.status >= 500) throw new Error(result.error.message)
  return result as Result<OutputOf<Name>>
}

/** Reads an operation as the visitor. A refusal becomes the sign-in, "no access" or "not found" page. */
export async function read<Name extends OperationName>(
  workspace: string,
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const result = await tryRead(workspace, name, input)
  if (result.ok) return result.value
  return result.status === 403 ? forbidden() : notFound()
}

/** The named parameters of the address that have a value. */
export async function filtersOf<Name extends string>(
  searchParams: Promise<Query>,
  names: readonly Name[],
): Promise<Partial<Record<Name, string>>> {
  const query = await searchParams
  const values = Object.fromEntries(names.map((name) => [name, [query[name]].flat()[0]]))
  return pickBy(values, Boolean) as Partial<Record<Name, string>>
}

/** A page's `generateMetadata`, for a fixed title. */
export function titled(key: MessageKey): () => Promise<Metadata> {
  return async () => {
    const translate = (await getTranslations()) as unknown as (key: MessageKey) => string
    return { title: translate(key) }
  }
}
