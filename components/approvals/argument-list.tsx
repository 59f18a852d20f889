import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ValueList } from '@/components/ui/value-list'
import type { JsonObject } from '@/lib/base/schemas'

/** Every argument of a tool call, whole and as plain text. */
export function ArgumentList({ values }: { values: JsonObject }): ReactNode {
  const t = useTranslations('approvals.tool')
  if (Object.keys(values).length === 0) return <p className="text-muted text-sm">{t('noArguments')}</p>
  return (
    <figure aria-label={t('arguments')} className="min-w-0 rounded-lg border bg-canvas p-3 text-sm">
      <ValueList values={values} />
    </figure>
  )
}
