import { z } from 'zod'
import { idSchema, isoSchema } from '@/lib/base/schemas'
import { SHORTEST_SECRET } from '@/lib/base/spellings'
import { placeholdersIn } from '@/lib/forms/placeholders'

export const MAX_SECRETS = 50
const MAX_NAME_LENGTH = 64
/** Enough for a private key, or a cloud provider's file of credentials. */
const MAX_VALUE_LENGTH = 8192

export const secretNameSchema = z
  .string()
  .trim()
  .max(MAX_NAME_LENGTH)
  .refine((name) => /^\w+$/.test(name), { params: { key: 'secrets.errors.badName' } })
  .toUpperCase()
  .describe('Letters, digits and _. It is stored in capitals')

export const secretValueSchema = z
  .string()
  .trim()
  .max(MAX_VALUE_LENGTH)
  .refine(({ length }) => length >= SHORTEST_SECRET, {
    params: { key: 'secrets.errors.tooShort', values: { limit: SHORTEST_SECRET } },
  })
  .refine((value) => placeholdersIn(value).length === 0, { params: { key: 'secrets.errors.holdsPlaceholder' } })
  .describe(`Write-only. From ${SHORTEST_SECRET} to ${MAX_VALUE_LENGTH} characters`)

export const secretAddressSchema = z.strictObject({ id: idSchema, name: secretNameSchema })

export const setSecretSchema = secretAddressSchema.extend({ value: secretValueSchema })

export const secretListSchema = z.object({
  items: z.array(
    z.object({
      name: z.string(),
      placeholder: z.string().describe('What to write in an input'),
      setAt: isoSchema,
      setBy: z.string(),
    }),
  ),
  blocked: z.object({ edit: z.string().nullable().describe('Why the caller can neither change nor use them') }),
})

export type SecretList = z.output<typeof secretListSchema>
