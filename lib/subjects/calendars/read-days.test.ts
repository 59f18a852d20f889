import { attempt } from 'es-toolkit'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { StudioError } from '@/lib/base/errors'
import { daysToLines, namedDays } from './days-text'
import { listDays, readAllDays, readDays } from './read-days'

const now = new Date('2027-01-01T00:00Z')
const read = (text) => readDays(text, now).days.join(' ')
const named = (text, zone) =>
  namedDays(readDays(text, now, zone))
    .map(({ date, name }) => `${date} ${name}`.trim())
    .join(' | ')

function refusalOf(text) {
  const [error] = attempt(() => readDays(text, now))
  expect(error.toBody('en')).toMatchObject({ code: 'invalid_input', field: 'days' })
  return error.message
}

describe('typed dates', () => {
  test.each([
    ['\ufeff2027-12-25; 2027-1-1,2027/12/25\r\n\r\n# 2027-06-06\r\n', '2027-01-01 2027-12-25'],
    ['2028-02-28..2028-03-01 # 3 days', '2028-02-28 2028-02-29 2028-03-01'],
    ['du 2027-08-01 au 2027-08-02\n2027-08-02 – 2027-08-03', '2027-08-01 2027-08-02 2027-08-03'],
    ['Date,Name\n"2027-12-25 00:00:00","Christmas Day"\n,', '2027-12-25'],
    ['25/12/2027 12/26/2027 01.01.2028', '2027-12-25 2027-12-26 2028-01-01'],
  ])('%j', (text, days) => {
    expect(read(text)).toBe(days)
  })

  test.each([
    ['2027-01-01\n01/02/2027', /^Line 2: 01\/02\/2027 is ambiguous.*2027-02-01 or 2027-01-02/],
    [' \n# none yet', /No date/],
    ['2027-02-29', /does not exist/],
    ['0027-02-01', /year/],
    ['2027-08-15..2027-08-01', /ends before it starts/],
    ['2027-12-24, 25', /“25” cannot be read/],
    ['2027-08-01..', /cannot be read/],
    ['2027-08-01 bis 2027-08-15', /cannot be read/],
    ['2027-01-01\nChristmas', /^Line 2/],
    ['25 December\n2027-01-01', /^Line 1/],
    ['2027-12-24 and 25', /cannot be read/],
    ['2027-12-24, 26 Dec', /cannot be read/],
    ['24, 25 December 2027', /cannot be read/],
    ['25/12/27', /cannot be read/],
    ['31 avril 2027', /does not exist/],
    ['14/04/2031\n04/15/2031\n01/05/2031', /^Line 3.*ambiguous/],
    ['Date,Name\n2027-01-01,New Year\nTBD,Easter', /^Line 3: “TBD”/],
    ['Date,Name\n2027-01-01,New Year\n,Easter', /^Line 3/],
    ['Date,Name\n2027-01-01,"New Year\n2027-05-01,May Day', /^Line 2/],
    ['2027-01-01..2127-01-01', /more than 10,000 days/],
  ])('%j is refused', (text, message) => {
    expect(refusalOf(text)).toMatch(message)
  })
})

describe('names and tables', () => {
  test.each([
    ['2027-12-25 # Noël, 2 jours', '2027-12-25 Noël, 2 jours'],
    ['Christmas: 2027-12-25, 2028-01-01 New Year', '2027-12-25 Christmas | 2028-01-01 New Year'],
    ['2031-05-08 Victoire 1945\n2031-07-14;2031;14 juillet', '2031-05-08 Victoire 1945 | 2031-07-14 14 juillet'],
    ['2031-05-08;8 mai 1945', '2031-05-08 8 mai 1945'],
    [
      '2027-12-24..2027-12-26 Break\n2027-12-25 Christmas',
      '2027-12-24 Break | 2027-12-25 Christmas | 2027-12-26 Break',
    ],
    ['Holidays 2027\nSaturday, December 25, 2027, Christmas', '2027-12-25 Christmas'],
    ['samedi 1er mai 2027 - Fête du Travail\n15 AOUT 2027', '2027-05-01 Fête du Travail | 2027-08-15'],
    ['25-Dec-2027, 3 févr. 2028, Mar 1st 2028, 20280302', '2027-12-25 | 2028-02-03 | 2028-03-01 | 2028-03-02'],
    ['du 24 au 25 décembre 2027', '2027-12-24 | 2027-12-25'],
    ['Date,Holiday\n21/04/2031,Spring\n02/05/2031,Bridge', '2031-04-21 Spring | 2031-05-02 Bridge'],
    ['02/05/2031\n11/27/2031', '2031-02-05 | 2031-11-27'],
    ['jour;année;libellé\n2031-05-08;2031;8 mai 1945', '2031-05-08 8 mai 1945'],
    [
      'date,annee,zone,nom_jour_ferie\r\n2031-01-01,2031,Métropole,1er janvier\r\n2031-11-11,2031,Métropole,11 novembre\r\n',
      '2031-01-01 1er janvier | 2031-11-11 11 novembre',
    ],
    ['Closures\n\n#\tx\nNo\tDay\tDate\tWhy\n1\tMonday\t2027-05-03\tAudit #2', '2027-05-03 Audit #2'],
    [
      'Subject,Start Date,End Date\n"Move,\nfloor 3",2027-06-01,2027-06-02',
      '2027-06-01 Move, floor 3 | 2027-06-02 Move, floor 3',
    ],
    ['date,name,updated_at\n2027-06-01,Move,2026-01-01', '2027-06-01 Move'],
  ])('%j', (text, days) => {
    expect(named(text)).toBe(days)
  })

  const someDay = fc.date({ min: new Date('2027-01-01'), max: new Date('2027-03-01'), noInvalidDate: true })
  const iso = (date) => date.toISOString().slice(0, 10)

  test('a calendar opened for editing reads back as the same days and names', () => {
    const name = fc.oneof(fc.string(), fc.constantFrom('', 'Date, name', '8 mai 1945', '"2027-01-01" # //'))
    const property = fc.property(fc.dictionary(someDay.map(iso), name, { minKeys: 1 }), (names) => {
      const listed = listDays(Object.keys(names), names)
      expect(readDays(daysToLines(namedDays(listed)), now)).toEqual(listed)
    })
    fc.assert(property, { seed: 7, numRuns: 200 })
  })

  test('a date in words is the same day in any style, in a list or in a table', () => {
    const anyDay = fc.date({ min: new Date('2000-01-01'), max: new Date('2099-01-01'), noInvalidDate: true })
    const locales = fc.constantFrom('en-US', 'en-GB', 'fr')
    const property = fc.property(
      anyDay,
      locales,
      fc.constantFrom('full', 'long', 'medium'),
      (date, locale, dateStyle) => {
        const written = date.toLocaleDateString(locale, { dateStyle, timeZone: 'UTC' })
        for (const text of [`${written} Closed`, `Name;Date\nClosed;${written}`, `Date,Name\n"${written}",Closed`]) {
          expect(named(text)).toBe(`${iso(date)} Closed`)
        }
      },
    )
    fc.assert(property, { seed: 7, numRuns: 200 })
  })
})

describe('an .ics file', () => {
  const event = (lines) => `BEGIN:VEVENT UID:one SUMMARY:Closed ${lines} END:VEVENT`
  const file = (...parts) =>
    `\ufeffBEGIN:VCALENDAR VERSION:2.0 ${parts.join(' ')} END:VCALENDAR `.replaceAll(' ', '\r\n')
  const zone = (rule) =>
    `BEGIN:VTIMEZONE TZID:Tokyo BEGIN:STANDARD DTSTART:19700101T000000 ${rule}TZOFFSETFROM:+0900 TZOFFSETTO:+0900 END:STANDARD END:VTIMEZONE`

  test.each([
    ['DTSTART;VALUE=DATE:20271225', '2027-12-25'],
    ['DTSTART:20271225 DTEND:20271225', '2027-12-25'],
    ['DTSTART:20271225 RRULE:', '2027-12-25'],
    ['DTSTART;VALUE=DATE:20271231 DTEND;VALUE=DATE:20280102', '2027-12-31 2028-01-01'],
    ['DTSTART;VALUE=DATE:20270501 DURATION:P2D', '2027-05-01 2027-05-02'],
    ['DTSTART;TZID=Asia/Tokyo:20270501T010000 DTEND;TZID=Asia/Tokyo:20270502T000000', '2027-05-01'],
    ['DTSTART:20270501T220000 DTEND:20270502T020000', '2027-05-01 2027-05-02'],
    ['DTSTART;VALUE=DATE:20270503 RRULE:FREQ=WEEKLY;COUNT=3 EXDATE;VALUE=DATE:20270510', '2027-05-03 2027-05-17'],
    ['DTSTART;VALUE=DATE:20270503 RDATE;VALUE=DATE:20270601,20270701', '2027-05-03 2027-06-01 2027-07-01'],
    ['DTSTART;VALUE=DATE:20271125 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=4TH;UNTIL=20281123', '2027-11-25 2028-11-23'],
    ['DTSTART;VALUE=DATE:20280229 RRULE:FREQ=YEARLY', '2028-02-29 2032-02-29 2036-02-29'],
    ['DTSTART;VALUE=DATE:20320229 RRULE:FREQ=YEARLY;BYMONTH=2', '2032-02-29 2036-02-29'],
    ['DTSTART;VALUE=DATE:20270101 RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30', '2027-01-01'],
  ])('%s', (lines, days) => {
    expect(read(file(event(lines)))).toBe(days)
  })

  test('an endless repetition is listed from last year to ten years ahead', () => {
    const { days } = readDays(file(event('DTSTART;VALUE=DATE:19701225 RRULE:FREQ=YEARLY')), now)
    expect([days[0], days.at(-1), days.length]).toEqual(['2026-12-25', '2037-12-25', 12])
  })

  test('spaces at the ends of lines change nothing', () => {
    expect(read(file(event('DTSTART;VALUE=DATE:20271225')).replaceAll('\r\n', ' \n'))).toBe('2027-12-25')
  })

  test('times in UTC are read in the calendar’s zone', () => {
    const text = file('X-WR-TIMEZONE:Europe/Paris', event('DTSTART:20271224T230000Z DTEND:20271225T230000Z'))
    expect(read(text)).toBe('2027-12-25')
  })

  test('times in UTC need a zone where the file names none', () => {
    const text = file(event('DTSTART:20310113T230000Z DTEND:20310114T230000Z'))
    expect(attempt(() => read(text))[0].toBody('en')).toMatchObject({ field: 'timezone' })
    expect(named(text, 'Europe/Paris')).toBe('2031-01-14 Closed')
    expect(read(file(event('DTSTART:20310113T000000Z DTEND:20310113T235959Z')))).toBe('2031-01-13')
  })

  test('an observance is listed, and is no day off', () => {
    const text = file(event('DTSTART:20310101'), event('DTSTART:20310101 DTEND:20310103 DESCRIPTION:Observance\\nHide'))
    expect(readAllDays(text, now).map(({ observance }) => observance)).toEqual([false, true])
    expect(read(text)).toBe('2031-01-01')
  })

  test.each([
    ['FREQ=YEARLY;BYWEEKNO=31;BYDAY=MO', 'BYWEEKNO=31'],
    ['FREQ=YEARLY;BYDAY=20MO', 'BYDAY=20MO'],
    ['RSCALE=CHINESE;FREQ=YEARLY', 'RSCALE=CHINESE'],
    ['RSCALE=HEBREW;FREQ=YEARLY;BYMONTH=5L;BYMONTHDAY=8', 'RSCALE=HEBREW'],
    ['FREQ=MONTHLY;BYMONTHDAY=1,2;BYSETPOS=1', 'BYSETPOS=1'],
  ])('the rule %s is refused by name', (rule, part) => {
    expect(refusalOf(file(event(`DTSTART;VALUE=DATE:20310728 RRULE:${rule}`)))).toContain(part)
  })

  test('an override moves or cancels one occurrence, in whichever zone it is named', () => {
    const text = file(
      zone(''),
      event('DTSTART;TZID=Tokyo:20270503T080000 RRULE:FREQ=WEEKLY;UNTIL=20270523T230000Z'),
      event('RECURRENCE-ID:20270509T230000Z DTSTART;TZID=Tokyo:20270511T080000'),
      event('RECURRENCE-ID;TZID=Tokyo:20270517T080000 DTSTART;TZID=Tokyo:20270517T080000 STATUS:CANCELLED'),
    )
    expect(read(text)).toBe('2027-05-03 2027-05-11 2027-05-24')
  })

  test.each([
    ['cut short', file(event('DTSTART:20271225')).slice(0, -20), /cut short/],
    ['with only a cancelled event', file(event('DTSTART:20271225 STATUS:CANCELLED')), /no event/],
    ['with no start', file(event('DTEND:20271225')), /“Closed”/],
    ['with an impossible date', file(event('DTSTART;VALUE=DATE:20270230')), /“Closed”/],
    ['that repeats every second', file(event('DTSTART:20270101T000000 RRULE:FREQ=SECONDLY')), /too often/],
    [
      'whose time zone has a rule that spins',
      file(
        zone('RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30 '),
        event('DTSTART;TZID=Tokyo:20270503T080000 DTEND:20270504T080000Z'),
      ),
      /too often/,
    ],
  ])('%s is refused', (_, text, message) => {
    expect(refusalOf(text)).toMatch(message)
  })

  test('damage gives sorted days or a refusal, and nothing else', () => {
    const sound = fc.constantFrom(
      file(event('DTSTART;VALUE=DATE:20270503 DTEND;VALUE=DATE:20270505 RRULE:FREQ=MONTHLY;COUNT=3;BYDAY=1MO')),
      '2027-08-01..2027-08-15, 25/12/2027',
    )
    const property = fc.property(sound, fc.nat(), fc.nat(4), fc.string({ maxLength: 3 }), (text, place, cut, junk) => {
      const at = place % text.length
      const [error, days] = attempt(() => readDays(text.slice(0, at) + junk + text.slice(at + cut), now, 'UTC').days)
      if (error) expect(error).toBeInstanceOf(StudioError)
      else expect(days).toEqual([...new Set(days)].filter((day) => /^\d{4}-\d\d-\d\d$/.test(day)).sort())
    })
    fc.assert(property, { seed: 7, numRuns: 400 })
  })
})
