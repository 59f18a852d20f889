import { LOCALES } from '@/lib/base/locale'
import type { JsonObject } from '@/lib/base/schemas'
import { describeDetails } from '@/lib/workflows/reports/audit/words'

/** The fields and codes among these details of audit entries that a page would show as they are stored. */
export function unwordedIn(allDetails: unknown[]): string[] {
  const found = new Set<string>()
  for (const locale of LOCALES) {
    const reader = { locale, names: new Map(), onUnworded: (code: string) => found.add(code) }
    for (const details of allDetails) describeDetails(details as JsonObject, reader)
  }
  return [...found]
}
