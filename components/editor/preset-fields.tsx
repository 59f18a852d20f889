'use client'

import { range } from 'es-toolkit'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { MAX_WORKING_DAYS } from '@/lib/cron/month-days'
import { isFrequent, isMonthly, MONDAY_FIRST } from '@/lib/cron/presets'
import { PickOne, PickSome, twoDigits, useDayName } from './preset-controls'
import { HoursAndDays, Months, OtherTimes, type PresetProps } from './preset-options'

/** Only steps that divide their field are offered, so that a preset is never uneven. */
const STEPS = { minutes: [1, 2, 3, 5, 10, 15, 20, 30], hours: [2, 3, 4, 6, 8, 12] }
const WEEKS = [1, 2, 3, 4, 'last'] as const
const WORKING_DAYS = [1, 'last', ...range(2, MAX_WORKING_DAYS + 1)] as const
const MONTH_DAYS = [...range(1, 32), 'last'] as const

/** The controls of one preset, which hold no state of their own. */
export function PresetParts({ preset, onChange }: PresetProps): ReactNode {
  const t = useTranslations('editor.preset')
  const longDayName = useDayName('long')
  const shortDayName = useDayName('short')
  return (
    <>
      {'every' in preset && (
        <PickOne
          label={t('every')}
          className="w-32"
          value={preset.every}
          options={STEPS[preset.kind]}
          nameOf={(count) => t(preset.kind, { count })}
          onChange={(every) => onChange({ ...preset, every })}
        />
      )}
      {preset.kind === 'monthlyDay' && (
        <PickOne
          label={t('monthDay')}
          className="w-32"
          value={preset.day}
          options={MONTH_DAYS}
          nameOf={(day) => (day === 'last' ? t('lastDay') : String(day))}
          onChange={(day) => onChange({ ...preset, day })}
        />
      )}
      {preset.kind === 'workingDay' && (
        <PickOne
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
          <PickOne
            label={t('week')}
            className="w-26"
            value={preset.week}
            options={WEEKS}
            nameOf={(week) => t('weeks', { week: `w${week}` })}
            onChange={(week) => onChange({ ...preset, week })}
          />
          <PickOne
            label={t('weekday')}
            className="w-30"
            value={preset.weekday}
            options={MONDAY_FIRST}
            nameOf={longDayName}
            onChange={(weekday) => onChange({ ...preset, weekday })}
          />
        </>
      )}
      {'minute' in preset && (
        <div className="flex gap-1.5">
          {'hour' in preset && (
            <PickOne
              label={t('hour')}
              className="w-16"
              value={preset.hour}
              options={range(24)}
              nameOf={twoDigits}
              onChange={(hour) => onChange({ ...preset, hour })}
            />
          )}
          <PickOne
            label={t('minute')}
            className="w-16"
            value={preset.minute}
            options={range(60)}
            nameOf={twoDigits}
            onChange={(minute) => onChange({ ...preset, minute })}
          />
        </div>
      )}
      {isFrequent(preset) ? (
        <HoursAndDays preset={preset} onChange={onChange} />
      ) : (
        <OtherTimes preset={preset} onChange={onChange} />
      )}
      {preset.kind === 'weekly' && (
        <PickSome
          label={t('weekdays')}
          value={preset.weekdays}
          options={MONDAY_FIRST}
          nameOf={shortDayName}
          onChange={(weekdays) => onChange({ ...preset, weekdays })}
        />
      )}
      {isMonthly(preset) && <Months preset={preset} onChange={onChange} />}
    </>
  )
}
