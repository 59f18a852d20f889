import { pageOf } from '@/lib/base/schemas'
import { auditFilterSchema, listAuditSchema, wordedAuditEntrySchema } from '@/lib/subjects/audit/schemas'
import { listAuditInWords } from '@/lib/workflows/reports/audit/list'
import { exportAudit } from '@/lib/workflows/reports/export'
import { download, operation } from '../operation'

export const auditOperations = {
  listAudit: operation({
    http: 'GET /api/audit',
    summary: 'List changes, starts and approvals, newest first',
    input: listAuditSchema,
    output: pageOf(wordedAuditEntrySchema),
    run: listAuditInWords,
  }),
}

export const auditDownloads = {
  exportAudit: download({
    http: 'GET /api/exports/audit',
    summary: 'Export the audit log as CSV',
    input: auditFilterSchema,
    contentType: 'text/csv; charset=utf-8',
    fileName: 'audit.csv',
    open: exportAudit,
  }),
}
