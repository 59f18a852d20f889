import { LOCALES, type Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { JobReport } from '@/lib/protocol/job'
import { MAX_RESULT_LENGTH } from '@/lib/protocol/job-state'
import { MAX_MESSAGE_LENGTH, storable } from '@/lib/protocol/text'
import { readDeclaration } from './declaration'
import type { Ending } from './ending'
import type { Redact } from './redact'

/** Cuts a text to size and makes it safe to store. Redact it first, since a cut could leave half of a secret. */
export function excerpt(text: string, maxLength: number): string {
  return storable(text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text)
}

export function localeOf(job: { locale: string | null }): Locale {
  return LOCALES.find((each) => each === job.locale) ?? 'en'
}

export function toReport({ why, result, ...ending }: Ending, locale: Locale, redact: Redact): JobReport {
  // The text of a reply that was cut short may still open with a marker.
  const text = result && (ending.status === 'succeeded' ? result : readDeclaration(result).text)
  return {
    ...ending,
    message: why && excerpt(redact(say(locale, why.key, why.values)), MAX_MESSAGE_LENGTH),
    result: text ? excerpt(redact(text), MAX_RESULT_LENGTH) : undefined,
  }
}
