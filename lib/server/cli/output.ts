import { OperatorError } from '../operator-error'

export interface OutputOptions {
  json?: boolean
}

/** Standard output holds only this: the result as one line of JSON, or the lines that a person reads. */
export function print({ json }: OutputOptions, result: unknown, lines: string[]): void {
  console.log(json ? JSON.stringify(result) : lines.join('\n'))
}

/** A refusal is printed as its message. Anything else is a fault, and keeps its stack. */
export async function reportFailure(error: unknown): Promise<void> {
  const { StudioError } = await import('@/lib/core/errors')
  if (error instanceof StudioError) console.error([error.details.field, error.message].filter(Boolean).join(': '))
  else if (error instanceof OperatorError) console.error(error.message)
  else console.error(error instanceof Error ? error.stack : error)
  process.exit(1)
}
