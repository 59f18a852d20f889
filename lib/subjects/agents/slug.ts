import { createHash } from 'node:crypto'
import { MAX_NAME_LENGTH } from '@/lib/base/schemas'
import { slugify } from '@/lib/base/slug'

export const SLUG_PATTERN = /^[A-Za-z0-9][A-Za-z0-9._-]*$/

/** One name always gives one slug, even a name with no letter, so that a name which is taken is refused. */
export function agentSlugOf(name: string): string {
  if (SLUG_PATTERN.test(name)) return name.toLowerCase()
  return (
    slugify(name.replace(/['’]/g, ''), MAX_NAME_LENGTH) ||
    `agent-${createHash('sha256').update(name).digest('hex').slice(0, 8)}`
  )
}
