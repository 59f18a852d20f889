import { expect, test } from 'vitest'
import { INCOMPLETE_DATE } from '@/components/ui/date-text'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { draftFrom, findUnreadable, NEW_DRAFT, readWholeNumber } from './draft'
import { chooseKind, takeSuggestion, termsOf } from './timing-draft'

test("the first and last day are whole days in the schedule's zone", () => {
  expect(termsOf({ ...NEW_DRAFT, startsAt: '2027-03-01', endsAt: '2027-07-31' }, 'Europe/Paris')).toMatchObject({
    startsAt: '2027-02-28T23:00:00.000Z',
    endsAt: '2027-07-31T21:59:00.000Z',
  })
})

test('a stored instant is kept until its day is changed', () => {
  const bounds = { startsAt: '2027-03-01T10:30:00.000Z', endsAt: '2027-03-05T10:30:00.000Z' }
  const stored = { ...NEW_DRAFT, every: null, timezone: 'UTC', deliver: null, ...bounds } as ScheduleView
  expect(termsOf({ ...draftFrom(stored), endsAt: '2027-03-06' }, 'UTC', stored)).toMatchObject({
    startsAt: bounds.startsAt,
    endsAt: '2027-03-06T23:59:00.000Z',
  })
})

test('only the chosen kind is sent, with a first run that is still to come', () => {
  const now = new Date('2027-03-01T10:20Z')
  const once = { ...NEW_DRAFT, endsAt: '2027-03-01', ...chooseKind(NEW_DRAFT, 'at', 'Europe/Paris', now) }
  expect(termsOf(once, 'Europe/Paris')).toMatchObject({ cron: null, at: '2027-03-02T08:00:00.000Z', endsAt: null })
  const interval = { ...NEW_DRAFT, ...takeSuggestion(NEW_DRAFT, { every: '90m' }, 'UTC', now) }
  expect(termsOf(interval, 'UTC')).toMatchObject({ cron: null, every: '90m', startsAt: '2027-03-01T11:00:00.000Z' })
  expect(findUnreadable({ ...NEW_DRAFT, kind: 'after' })?.field).toBe('after')
})

test.each([
  [' ', null],
  [' 12 ', 12],
  ['1,500', 1500],
  ['20\u202f000', 20_000],
  ['1,5', Number.NaN],
  ['-3', Number.NaN],
  ['ten', Number.NaN],
])('reads %j as %d', (text, number) => expect(readWholeNumber(text)).toBe(number))

test('a half-typed date or number is pointed at, and not sent as none', () => {
  expect(findUnreadable(NEW_DRAFT)).toBeNull()
  expect(findUnreadable({ ...NEW_DRAFT, endsAt: INCOMPLETE_DATE })).toEqual({ field: 'endsAt', expected: 'date' })
  expect(findUnreadable({ ...NEW_DRAFT, timeoutSeconds: Number.NaN })?.field).toBe('timeoutSeconds')
})
