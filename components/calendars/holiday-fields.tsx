'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Disclosure } from '@/components/ui/disclosure'
import { Field } from '@/components/ui/field'
import { Select, type SelectOption } from '@/components/ui/select'
import type { CalendarView, Place } from '@/lib/subjects/calendars/schemas'
import { DayList, HolidayCredit } from './day-list'

function optionsOf(none: string, places: Place[] = []): SelectOption[] {
  return [{ value: '', label: none }, ...places.map(({ code, name }) => ({ value: code, label: name, hint: code }))]
}

export function HolidayFields({ stored }: { stored?: CalendarView['holidays'] }): ReactNode {
  const t = useTranslations('calendars.holidays')
  const [{ country, region = '' }, setPlace] = useState(stored ?? { country: '' })
  const countries = useRead('listHolidayCountries', {})
  const holidays = useRead('getHolidays', { country, region: region || undefined }, { enabled: country !== '' })
  // The last answer stays while the next is fetched, and must not pass for this place's.
  const regions = holidays.data?.country === country ? holidays.data.regions : []
  const shown = country && !holidays.isPlaceholderData ? holidays.data : undefined
  const failure = countries.error ?? holidays.error
  return (
    <>
      <Field
        label={t('country')}
        name="holidays.country"
        hint={t('countryHint')}
        error={failure && (failure.message || t('unavailable'))}
      >
        <Select
          options={optionsOf(t('noCountry'), countries.data?.items)}
          loading={countries.isPending}
          value={country}
          onChange={(code) => setPlace({ country: code, region: code === country ? region : '' })}
        />
      </Field>
      {(regions.length > 0 || region) && (
        <Field label={t('region')} name="holidays.region">
          <Select
            options={optionsOf(t('noRegion'), regions)}
            value={region}
            onChange={(code) => setPlace({ country, region: code })}
          />
        </Field>
      )}
      {shown && (
        <Disclosure summary={t('inYear', { count: shown.days.length, year: String(shown.year) })}>
          <DayList days={shown.days} />
        </Disclosure>
      )}
      {country && <HolidayCredit />}
    </>
  )
}
