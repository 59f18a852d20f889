import { forbidden } from 'next/navigation'
import { getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled, tryRead } from '@/app/read'
import { AuditLog } from '@/components/audit/audit-log'
import { AUDIT_FILTERS } from '@/components/audit/filter-names'
import { DownloadLink } from '@/components/data/download-link'
import { RefusedFilter } from '@/components/runs/refused-filter'
import { PageHeader } from '@/components/ui/page-header'
import { resolvePeriod } from '@/components/ui/periods'

export const generateMetadata = titled('audit.title')

export default async function AuditPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  const { cursor, ...asked } = await filtersOf(searchParams, [...AUDIT_FILTERS, 'cursor'])
  const filter = resolvePeriod(asked, new Date(), await getTimeZone())
  const entries = await tryRead(workspace, 'listAudit', { ...filter, cursor })
  if (!entries.ok && entries.status === 403) forbidden()
  return (
    <>
      <PageHeader
        title={t('audit.title')}
        description={t('audit.description')}
        actions={
          entries.ok && (
            <DownloadLink name="exportAudit" query={filter}>
              {t('runs.export')}
            </DownloadLink>
          )
        }
      />
      {entries.ok ? (
        <AuditLog input={{ ...filter, cursor }} initial={entries.value} />
      ) : (
        <RefusedFilter message={entries.error.message} href={`/w/${workspace}/audit`} />
      )}
    </>
  )
}
