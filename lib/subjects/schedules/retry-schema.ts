import { z } from 'zod'

const MAX_RETRIES = 10
const MAX_RETRY_WAIT_SECONDS = 86_400

export const retrySchema = z
  .strictObject({
    times: z.int().min(1).max(MAX_RETRIES).describe('How many tries may follow the first'),
    afterSeconds: z.int().min(1).max(MAX_RETRY_WAIT_SECONDS).describe('The wait after each failure'),
  })
  .nullable()
  .describe('Start a job that ended as failed again, before the next slot. Default: never')

export type Retry = NonNullable<z.output<typeof retrySchema>>
