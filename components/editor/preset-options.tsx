import { difference, range, without } from 'es-toolkit'
import { X } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Checkbox } from '@/components/ui/choice'
import { Select } from '@/components/ui/select'
import { type FrequentPreset, MONDAY_FIRST, type MonthlyPreset, type Preset } from '@/lib/cron/presets'
import { PickOne, PickSome, twoDigits, useDayName } from './preset-controls'

const OFFICE_HOURS = { from: 9, to: 17 }
const MONDAY_TO_FRIDAY = [1, 2, 3, 4, 5]
const QUARTERS = [1, 4, 7, 10]

export interface PresetProps<Kind extends Preset = Preset> {
  preset: Kind
  onChange(preset: Preset): void
}

/** More times on the same day. One expression has one minute, so they share it. */
export function OtherTimes({ preset, onChange }: PresetProps<Exclude<Preset, FrequentPreset>>): ReactNode {
  const t = useTranslations('editor.preset')
  const { hour, minute, otherHours = [] } = preset
  const timeOf = (each: number): string => `${twoDigits(each)}:${twoDigits(minute)}`
  return (
    <div className="flex flex-wrap items-center gap-2 self-end text-sm">
      {otherHours.length > 0 && t('alsoAt')}
      {otherHours.map((each) => (
        <Button
          key={each}
          aria-label={t('removeTime', { time: timeOf(each) })}
          onClick={() => onChange({ ...preset, otherHours: without(otherHours, each) })}
        >
          {timeOf(each)}
          <X />
        </Button>
      ))}
      <Select
        aria-label={t('addTime')}
        placeholder={t('addTime')}
        className="w-44"
        value={null}
        options={difference(range(24), [hour, ...otherHours]).map((value) => ({ value, label: timeOf(value) }))}
        onChange={(added) => onChange({ ...preset, otherHours: [...otherHours, added] })}
      />
    </div>
  )
}

export function HoursAndDays({ preset, onChange }: PresetProps<FrequentPreset>): ReactNode {
  const t = useTranslations('editor.preset')
  const dayName = useDayName('short')
  const { hours, weekdays } = preset
  return (
    <div className="flex w-full flex-col gap-3">
      <Checkbox
        label={t('someHours')}
        checked={Boolean(hours)}
        onChange={() => onChange({ ...preset, hours: hours ? undefined : OFFICE_HOURS })}
      />
      {hours && (
        <div className="ml-6.5 flex gap-3">
          <PickOne
            label={t('from')}
            className="w-24"
            value={hours.from}
            options={range(24)}
            nameOf={(hour) => `${twoDigits(hour)}:00`}
            onChange={(from) => onChange({ ...preset, hours: { from, to: Math.max(from, hours.to) } })}
          />
          <PickOne
            label={t('until')}
            className="w-24"
            value={hours.to}
            options={range(hours.from, 24)}
            nameOf={(hour) => `${twoDigits(hour)}:59`}
            onChange={(to) => onChange({ ...preset, hours: { ...hours, to } })}
          />
        </div>
      )}
      <Checkbox
        label={t('someDays')}
        checked={Boolean(weekdays)}
        onChange={() => onChange({ ...preset, weekdays: weekdays ? undefined : MONDAY_TO_FRIDAY })}
      />
      {weekdays && (
        <div className="ml-6.5">
          <PickSome
            label={t('weekdays')}
            value={weekdays}
            options={MONDAY_FIRST}
            nameOf={dayName}
            onChange={(chosen) => onChange({ ...preset, weekdays: chosen })}
          />
        </div>
      )}
    </div>
  )
}

export function Months({ preset, onChange }: PresetProps<MonthlyPreset>): ReactNode {
  const t = useTranslations('editor.preset')
  const format = useFormatter()
  const { months } = preset
  return (
    <div className="flex w-full flex-col gap-3">
      <Checkbox
        label={t('someMonths')}
        hint={t('someMonthsHint')}
        checked={Boolean(months)}
        onChange={() => onChange({ ...preset, months: months ? undefined : QUARTERS })}
      />
      {months && (
        <div className="ml-6.5">
          <PickSome
            label={t('months')}
            value={months}
            options={range(1, 13)}
            nameOf={(month) => format.dateTime(Date.UTC(2023, month - 1), { month: 'short', timeZone: 'UTC' })}
            onChange={(chosen) => onChange({ ...preset, months: chosen })}
          />
        </div>
      )}
    </div>
  )
}
