import { ChevronRight } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { cn } from './cn'
import { Link } from './link'

interface PageHeaderProps {
  title: string
  /** The pages above this one. */
  breadcrumbs?: { href: string; label: string }[]
  badges?: ReactNode
  description?: ReactNode
  actions?: ReactNode
}

export function PageHeader({ title, breadcrumbs, badges, description, actions }: PageHeaderProps): ReactNode {
  const t = useTranslations('ui')
  return (
    <header className="flex flex-col gap-1">
      {breadcrumbs && (
        <nav aria-label={t('breadcrumbs')} className="flex items-center gap-1 text-muted text-sm">
          {breadcrumbs.map(({ href, label }) => (
            <span key={href} className="flex min-w-0 max-w-64 items-center gap-1">
              <Link href={href} className="truncate py-0.5 hover:text-ink">
                {label}
              </Link>
              <ChevronRight className="size-3 shrink-0" />
            </span>
          ))}
        </nav>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className={cn('flex min-w-0 flex-1 basis-72 flex-col gap-0.5', !description && 'max-sm:basis-auto')}>
          <div className="flex min-h-8 flex-wrap items-center gap-x-2.5 gap-y-1">
            <h1 title={title} className="line-clamp-2 min-w-0 font-semibold text-2xl tracking-tight">
              {title}
            </h1>
            {badges}
          </div>
          {description && <div className="max-w-3xl text-muted text-sm">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  )
}
