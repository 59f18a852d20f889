'use client'

import { useQuery } from '@tanstack/react-query'
import { attempt } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { useWorkspace } from '@/components/data/use-workspace'
import { Checkbox } from '@/components/ui/choice'
import { Field, FieldGroup } from '@/components/ui/field'
import { Input } from '@/components/ui/input'
import { Select } from '@/components/ui/select'
import { zoneNames } from '@/lib/cron/zone'
import { daysToLines } from '@/lib/subjects/calendars/days-text'
import type { ImportPreview } from '@/lib/subjects/calendars/schemas'
import { useDayFormat } from './day-list'

/** Studio would refuse more text than this, so a larger file is not even read. */
const MAX_FILE_KILOBYTES = 1000

/** Excel saves a table in Windows-1252 unless it is told otherwise, and “Unicode text” in UTF-16. */
async function textIn(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer())
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8'
  const [, text] = attempt(() => new TextDecoder(encoding, { fatal: true }).decode(bytes))
  return text ?? new TextDecoder('windows-1252').decode(bytes)
}

/** A file, and the days that were read in it. The ticked ones are submitted as `imported`. */
export function ImportFields(): ReactNode {
  const t = useTranslations('calendars.dialog')
  const workspace = useWorkspace()
  const [{ file, count }, setChosen] = useState<{ file?: File; count: number }>({ count: 0 })
  const [timezone, setTimezone] = useState<string>()
  const isTooLarge = file !== undefined && file.size > MAX_FILE_KILOBYTES * 1000
  const { data, error, isFetching } = useQuery({
    queryKey: ['calendar import', count, timezone],
    queryFn: async () => perform(workspace, 'previewCalendarImport', { days: await textIn(file as File), timezone }),
    enabled: file !== undefined && !isTooLarge,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    retry: false,
    networkMode: 'always',
  })
  const refusal = data?.ok === false ? data.error : undefined
  const asksZone = refusal?.field === 'timezone'
  const tooLarge = isTooLarge ? t('fileTooLarge', { kilobytes: MAX_FILE_KILOBYTES }) : undefined
  const problem = tooLarge ?? (error ? t('fileFailed') : undefined) ?? (asksZone ? undefined : refusal?.message)

  function choose(chosen?: File): void {
    setChosen({ file: chosen, count: count + 1 })
    setTimezone(undefined)
  }

  return (
    <>
      <Field label={t('file')} name="days" hint={t(isFetching ? 'reading' : 'fileHint')} error={problem}>
        <Input
          type="file"
          accept=".ics,.csv,.tsv,.txt,text/calendar,text/csv"
          className="h-auto p-1 file:mr-3 file:rounded file:bg-subtle file:px-2.5 file:py-1 file:font-medium"
          onChange={(event) => choose(event.target.files?.[0])}
        />
      </Field>
      {(asksZone || timezone) && (
        <Field label={t('zone')} hint={t('zoneHint')}>
          <Select
            options={zoneNames().map((value) => ({ value, label: value.replaceAll('_', ' ') }))}
            value={timezone ?? null}
            onChange={setTimezone}
          />
        </Field>
      )}
      {data?.ok && <ReadDays key={`${count} ${timezone}`} days={data.value.items} />}
    </>
  )
}

function ReadDays({ days }: { days: ImportPreview['items'] }): ReactNode {
  const t = useTranslations('calendars.dialog')
  const sayDay = useDayFormat()
  const [unticked, setUnticked] = useState(
    () => new Set(days.flatMap(({ date, observance }) => (observance ? date : []))),
  )
  const ticked = days.filter(({ date }) => !unticked.has(date))

  function toggle(date: string): void {
    const next = new Set(unticked)
    if (!next.delete(date)) next.add(date)
    setUnticked(next)
  }

  return (
    <FieldGroup label={t('ticked', { ticked: ticked.length, count: days.length })}>
      <input type="hidden" name="imported" value={daysToLines(ticked).join('\n')} />
      <div className="flex max-h-56 flex-col gap-2 overflow-y-auto rounded-md border p-2.5">
        {days.map(({ date, name, observance }) => (
          <Checkbox
            key={date}
            label={
              <span className="wrap-anywhere">
                <span className="mr-2 text-muted tabular-nums">{sayDay(date)}</span> {name}
              </span>
            }
            hint={observance ? t('observance') : undefined}
            checked={!unticked.has(date)}
            onChange={() => toggle(date)}
          />
        ))}
      </div>
    </FieldGroup>
  )
}
