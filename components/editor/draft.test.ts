import { expect, test } from 'vitest'
import { INCOMPLETE_DATE } from '@/components/ui/date-input'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { boundsOf, draftFrom, findUnreadable, NEW_DRAFT, readWholeNumber } from './draft'

test("the first and last day are whole days in the schedule's zone", () => {
  expect(boundsOf({ ...NEW_DRAFT, startsAt: '2027-03-01', endsAt: '2027-07-31' }, 'Europe/Paris')).toEqual({
    startsAt: '2027-02-28T23:00:00.000Z',
    endsAt: '2027-07-31T21:59:00.000Z',
  })
})

test('a stored instant is kept until its day is changed', () => {
  const bounds = { startsAt: '2027-03-01T10:30:00.000Z', endsAt: '2027-03-05T10:30:00.000Z' }
  const stored = { ...NEW_DRAFT, timezone: 'UTC', deliver: null, ...bounds } as ScheduleView
  expect(boundsOf({ ...draftFrom(stored), endsAt: '2027-03-06' }, 'UTC', stored)).toEqual({
    startsAt: bounds.startsAt,
    endsAt: '2027-03-06T23:59:00.000Z',
  })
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
