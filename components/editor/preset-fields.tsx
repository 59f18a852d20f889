'use client'

import { range, union, xor } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/choice'
import { Field, FieldGroup } from '@/components/ui/field'
import { Select } from '@/components/ui/select'
import { MAX_WORKING_DAYS } from '@/lib/cron/month-days'
import type { Preset } from '@/lib/cron/presets'

const MONDAY_FIRST = [1, 2, 3, 4, 5, 6, 0]
/** Only steps that divide their field are offered, so that a preset is never uneven. */
const STEPS = { minutes: [1, 2, 3, 5, 10, 15, 20, 30], hours: [2, 3, 4, 6, 8, 12] }
const WEEKS = [1, 2, 3, 4, 'last'] as const
const WORKING_DAYS = [1, 'last', ...range(2, MAX_WORKING_DAYS + 1)] as const
const MONTH_DAYS = [...range(1, 32), 'last'] as const

interface PickProps<Value> {
  label: string
  value: Value
  options: readonly Value[]
  nameOf(value: Value): string
  onChange(value: Value): void
  className: string
}

/** A value typed as cron joins the options, so that the control never shows another. */
function Pick<Value extends string | number>(props: PickProps<Value>): ReactNode {
  const { label, value, nameOf, onChange, className } = props
  const options = union(props.options, [value])
  return (
    <Field label={label} className={className}>
      <Select
        value={value}
        onChange={onChange}
        options={options.map((each) => ({ value: each, label: nameOf(each) }))}
      />
    </Field>
  )
}

function twoDigits(value: number): string {
  return String(value).padStart(2, '0')
}

/** The controls of one preset, which hold no state of their own. */
export function PresetParts({ preset, onChange }: { preset: Preset; onChange(preset: Preset): void }): ReactNode {
  const t = useTranslations('editor.preset')
  const format = useFormatter()
  // 1 January 2023 was a Sunday.
  const dayName = (day: number, weekday: 'long' | 'short'): string =>
    format.dateTime(Date.UTC(2023, 0, 1 + day), { weekday, timeZone: 'UTC' })
  return (
    <>
      {'every' in preset && (
        <Pick
          label={t('every')}
          className="w-32"
          value={preset.every}
          options={STEPS[preset.kind]}
          nameOf={(count) => t(preset.kind, { count })}
          onChange={(every) => onChange({ ...preset, every })}
        />
      )}
      {preset.kind === 'monthlyDay' && (
        <Pick
          label={t('monthDay')}
          className="w-32"
          value={preset.day}
          options={MONTH_DAYS}
          nameOf={(day) => (day === 'last' ? t('lastDay') : String(day))}
          onChange={(day) => onChange({ ...preset, day })}
        />
      )}
      {preset.kind === 'workingDay' && (
        <Pick
          label={t('workingDay')}
          className="w-32"
          value={preset.nth}
          options={WORKING_DAYS}
          nameOf={(nth) => t('nth', { nth: nth === 'last' ? 0 : nth })}
          onChange={(nth) => onChange({ ...preset, nth })}
        />
      )}
      {preset.kind === 'monthlyWeekday' && (
        <>
          <Pick
            label={t('week')}
            className="w-26"
            value={preset.week}
            options={WEEKS}
            nameOf={(week) => t('weeks', { week: `w${week}` })}
            onChange={(week) => onChange({ ...preset, week })}
          />
          <Pick
            label={t('weekday')}
            className="w-30"
            value={preset.weekday}
            options={MONDAY_FIRST}
            nameOf={(day) => dayName(day, 'long')}
            onChange={(weekday) => onChange({ ...preset, weekday })}
          />
        </>
      )}
      {'minute' in preset && (
        <div className="flex gap-1.5">
          {'hour' in preset && (
            <Pick
              label={t('hour')}
              className="w-16"
              value={preset.hour}
              options={range(24)}
              nameOf={twoDigits}
              onChange={(hour) => onChange({ ...preset, hour })}
            />
          )}
          <Pick
            label={t('minute')}
            className="w-16"
            value={preset.minute}
            options={range(60)}
            nameOf={twoDigits}
            onChange={(minute) => onChange({ ...preset, minute })}
          />
        </div>
      )}
      {preset.kind === 'weekly' && (
        <FieldGroup label={t('weekdays')} className="w-full">
          <div className="flex flex-wrap gap-x-5 gap-y-2">
            {MONDAY_FIRST.map((day) => {
              const weekdays = xor(preset.weekdays, [day])
              return (
                <Checkbox
                  key={day}
                  label={dayName(day, 'short')}
                  checked={preset.weekdays.includes(day)}
                  onChange={() => weekdays.length > 0 && onChange({ ...preset, weekdays })}
                />
              )
            })}
          </div>
        </FieldGroup>
      )}
    </>
  )
}
