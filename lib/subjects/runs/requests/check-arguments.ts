import type { Options } from 'ajv'
import { attempt } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import { createPatternCheck } from '@/lib/forms/patterns'

/** Throws unless the arguments fit the tool's JSON Schema. They are never altered. */
export async function requireFittingArguments(inputSchema: JsonObject, input: JsonObject): Promise<void> {
  const { $schema: dialect, $async, ...schema } = inputSchema
  // MCP's default dialect is 2020-12, and the older ones mean something else by `items`.
  const Ajv = /draft-0/.test(String(dialect)) ? (await import('ajv')).Ajv : (await import('ajv/dist/2020.js')).Ajv2020
  const ajv = new Ajv({
    strict: false,
    validateSchema: false,
    validateFormats: false,
    code: { regExp: linearRegExp() },
  })
  const [, fits] = attempt(() => ajv.validate(schema, input))
  if (fits === null) throw invalid('input', 'approvals.errors.badSchema')
  // With `anyOf`, the first errors are those of its branches, and the last sums them up.
  const problem = ajv.errors?.at(-1)
  if (!problem) return
  const { missingProperty, additionalProperty, allowedValues } = problem.params
  const path = [...problem.instancePath.split('/').slice(1), ...[missingProperty ?? additionalProperty ?? []].flat()]
  const cause = [problem.message, allowedValues && JSON.stringify(allowedValues)].filter(Boolean).join(' ')
  const field = ['input', ...path].join('.')
  throw invalid(field, 'approvals.errors.badArguments', { field, cause })
}

/** The patterns come from a tool's server, so they must not be able to hold up the process. */
function linearRegExp(): NonNullable<Options['code']>['regExp'] {
  const mismatches = createPatternCheck()
  // Ajv tells compiled patterns apart by their text.
  const compile = (pattern: string) => ({ test: (text: string) => !mismatches(pattern, text), toString: () => pattern })
  return Object.assign(compile, { code: 'linearRegExp' })
}
