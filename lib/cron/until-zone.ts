import { z } from 'zod'
import { StudioError } from '@/lib/base/errors'
import { readZone } from './read-zone'

/** The zone in which the end of a pause or a freeze was typed. It is refused for the same causes as a schedule's zone. */
export const untilZoneSchema = z
  .string()
  .transform((typed, context) => {
    try {
      return readZone(typed)
    } catch (error) {
      if (!(error instanceof StudioError)) throw error
      context.addIssue({ code: 'custom', params: { key: error.key, values: error.details.values } })
      return z.NEVER
    }
  })
  .nullish()
  .describe('The time zone in which to show "until", such as Europe/Paris')
