import { StudioError } from '@/lib/base/errors'
import { nextRun } from './next'
import { patternOf } from './pattern'
import { readZone } from './read-zone'
import { badCron, badZone } from './refusal'
import { suggestInterval } from './suggest'
import { plainText } from './typed-text'

export { readZone }

const MAX_CRON_LENGTH = 1000

/** An expression, tidied and as stored: five fields, and the current IANA name of a zone. */
export interface CronTiming {
  cron: string
  timezone: string
}

const SHORTHANDS = new Map([
  ['@HOURLY', '0 * * * *'],
  ['@DAILY', '0 0 * * *'],
  ['@MIDNIGHT', '0 0 * * *'],
  ['@WEEKLY', '0 0 * * 0'],
  ['@MONTHLY', '0 0 1 * *'],
  ['@YEARLY', '0 0 1 1 *'],
  ['@ANNUALLY', '0 0 1 1 *'],
])

/** In `MON #2` and `MON # 2` the mark was meant for the second Monday; dropping it would run on every one. */
const COMMENT = /(^|\s)#(?!\d| \d\s*$).*/gm
const ZONE_PREFIX = /^(?:CRON_)?TZ=(\S*)/i

/** Reads an expression and a zone as people type or paste them, or refuses them with the cause and a fix. */
export function readCron(cron: string, timezone: string | null | undefined, now: Date): CronTiming {
  if (cron.length > MAX_CRON_LENGTH)
    throw badCron('too-long', null, 'cron.expression.tooLong', { max: MAX_CRON_LENGTH })
  const text = plainText(plainText(cron).replace(COMMENT, ''))
  const timing = {
    cron: tidy(fiveFields(plainText(text.replace(ZONE_PREFIX, '')))),
    timezone: chooseZone(ZONE_PREFIX.exec(text)?.[1], timezone),
  }
  if (nextRun(timing, now)) return timing
  if (nextRun({ ...timing, timezone: 'UTC' }, now)) {
    throw badCron('never-fires', 'hour', 'cron.field.alwaysSkipped', { zone: timing.timezone })
  }
  throw badCron('never-fires', 'day-of-month', 'cron.field.noSuchDay')
}

/** A step that is too long for its field is refused with the interval that it seems to ask for. */
function tidy(line: string): string {
  try {
    return patternOf(line).text
  } catch (error) {
    const suggestion = suggestInterval(line)
    if (!suggestion || !(error instanceof StudioError) || error.key !== 'cron.field.longStep') throw error
    const { values, extra } = error.details
    const interval = { count: Number.parseInt(suggestion.every, 10), unit: suggestion.every.slice(-1) }
    throw new StudioError(error.code, 'cron.field.longInterval', {
      ...error.details,
      values: { ...values, ...suggestion, ...interval },
      extra: { ...extra, suggestion },
    })
  }
}

function chooseZone(prefix: string | undefined, chosen: string | null | undefined): string {
  if (prefix === undefined) return readZone(chosen)
  const inPrefix = readZone(prefix)
  const zone = chosen?.trim() ? readZone(chosen) : inPrefix
  if (zone !== inPrefix) throw badZone('zone-conflict', 'cron.zone.conflict', { inPrefix, zone })
  return zone
}

function fiveFields(text: string): string {
  if (!text) throw badCron('empty', null, 'cron.expression.empty')
  const line = text.toUpperCase().replace(/\s+/g, ' ').replace(/ ?, ?/g, ',').replaceAll(' - ', '-')
  if (line.startsWith('@')) return expandShorthand(line)
  refuseOtherNotations(line)
  const count = line.split(' ').length
  if (count === 5) return line
  if (count < 5) throw badCron('field-count', null, 'cron.expression.fewFields', { count })
  if (text.includes('\n')) throw badCron('field-count', null, 'cron.expression.severalLines')
  throw badCron('field-count', null, 'cron.expression.manyFields', { count })
}

function expandShorthand(line: string): string {
  const [word = '', ...rest] = line.split(' ')
  const values = { text: word.toLowerCase() }
  if (word === '@REBOOT' || word === '@EVERY') {
    throw badCron('unsupported', null, 'cron.expression.unsupportedShorthand', values)
  }
  const cron = SHORTHANDS.get(word)
  if (!cron) throw badCron('unknown-name', null, 'cron.expression.unknownShorthand', values)
  if (rest.length > 0) throw badCron('field-count', null, 'cron.expression.afterShorthand', values)
  return cron
}

function refuseOtherNotations(line: string): void {
  if (/^\d{4}-\d\d-\d\d/.test(line)) throw badCron('not-cron', null, 'cron.expression.date')
  const [, hour, minute] = /^([01]?\d|2[0-3])[:H]([0-5]\d)$/.exec(line) ?? []
  if (hour) throw badCron('not-cron', null, 'cron.expression.time', { fix: `${Number(minute)} ${Number(hour)} * * *` })
  if (/^[A-Z]{2}[^*?]*$/.test(line)) throw badCron('not-cron', null, 'cron.expression.sentence')
}
