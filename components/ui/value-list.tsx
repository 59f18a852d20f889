import { isPlainObject } from 'es-toolkit'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/base/schemas'
import { withHiddenShown } from './hidden-characters'

/** Anything deeper is shown as JSON, which takes no more of a narrow screen's width. */
const MAX_DEPTH = 3

/** JSON for a person to read: every name and value, whole and as plain text. */
export function ValueList({ values, depth = 0 }: { values: JsonObject; depth?: number }): ReactNode {
  return (
    <dl className="flex min-w-0 flex-col gap-2">
      {Object.entries(values).map(([name, value]) => (
        <div key={name} className="min-w-0">
          <dt className="wrap-anywhere font-medium text-muted text-xs">{withHiddenShown(name)}</dt>
          <dd>
            <Value value={value} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

export function Value({ value, depth = 1 }: { value: unknown; depth?: number }): ReactNode {
  if (typeof value === 'string' && value.trim()) {
    return <p className="wrap-anywhere whitespace-pre-wrap">{withHiddenShown(value)}</p>
  }
  if (depth <= MAX_DEPTH && Array.isArray(value) && value.length > 0) {
    return (
      <ol className="flex list-decimal flex-col gap-1 pl-6 marker:text-muted">
        {value.map((item, index) => (
          <li key={index}>
            <Value value={item} depth={depth + 1} />
          </li>
        ))}
      </ol>
    )
  }
  if (depth <= MAX_DEPTH && isPlainObject(value) && Object.keys(value).length > 0) {
    return (
      <div className="mt-1 border-l-2 pl-3">
        <ValueList values={value} depth={depth} />
      </div>
    )
  }
  return <code className="wrap-anywhere whitespace-pre-wrap text-xs">{withHiddenShown(JSON.stringify(value))}</code>
}
