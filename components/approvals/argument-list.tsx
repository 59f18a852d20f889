import { isPlainObject } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/base/schemas'
import { withHiddenShown } from './hidden-characters'

/** Anything deeper is shown as JSON, which takes no more of a narrow screen's width. */
const MAX_DEPTH = 3

/** Every argument of a tool call, whole and as plain text. */
export function ArgumentList({ values }: { values: JsonObject }): ReactNode {
  const t = useTranslations('approvals.tool')
  if (Object.keys(values).length === 0) return <p className="text-muted text-sm">{t('noArguments')}</p>
  return (
    <figure aria-label={t('arguments')} className="min-w-0 rounded-lg border bg-canvas p-3 text-sm">
      <Entries values={values} depth={0} />
    </figure>
  )
}

function Entries({ values, depth }: { values: JsonObject; depth: number }): ReactNode {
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

function Value({ value, depth }: { value: unknown; depth: number }): ReactNode {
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
        <Entries values={value} depth={depth} />
      </div>
    )
  }
  return <code className="wrap-anywhere whitespace-pre-wrap text-xs">{withHiddenShown(JSON.stringify(value))}</code>
}
