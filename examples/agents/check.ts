import { z } from 'zod'

/** Turns a schema into an agent's `check`. Studio sends only what a person submitted, so unknown keys are refused. */
export function checkWith(schema: z.ZodType): (input: unknown) => string | undefined {
  return (input) => {
    const { error } = schema.safeParse(input)
    return error && z.prettifyError(error)
  }
}
