import { intersection, isEqual, isPlainObject, mapValues, omit, union, uniqWith } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'

const COMBINERS = ['anyOf', 'oneOf', 'allOf'] as const
const REFUSED_AT_THE_TOP = [...COMBINERS, 'not', 'enum', '$ref']
const MAX_DEPTH = 3

interface Shape {
  /** Every schema that some branch gives to each property. */
  properties: Map<string, unknown[]>
  required: string[]
}

/**
 * Anthropic and OpenAI take only a plain object at the top of a tool's schema, and OpenAI only one with `properties`.
 * Alternatives become one object with the properties of them all. The tool's server still checks the arguments.
 */
export function toObjectSchema(schema: JsonObject): JsonObject {
  if (!REFUSED_AT_THE_TOP.some((keyword) => keyword in schema)) return { properties: {}, ...schema, type: 'object' }
  const { properties, required } = shapeOf(schema, schema, 0)
  const choices = [...listOf(schema.anyOf), ...listOf(schema.oneOf)]
    .map((branch) => shapeOf(branch, schema, 1).required.join(' and '))
    .filter(Boolean)
  const hint = new Set(choices).size > 1 ? `Give one of: ${choices.join('; ')}.` : ''
  const description = [schema.description, hint].filter(Boolean).join(' ')
  return {
    ...omit(schema, REFUSED_AT_THE_TOP),
    type: 'object',
    ...(description && { description }),
    properties: mapValues(Object.fromEntries(properties), (all) => {
      const distinct = uniqWith(all, isEqual)
      return distinct.length === 1 ? distinct[0] : { anyOf: distinct }
    }),
    required,
  }
}

function shapeOf(schema: unknown, root: JsonObject, depth: number): Shape {
  if (!isPlainObject(schema) || depth > MAX_DEPTH) return { properties: new Map(), required: [] }
  const shapesOf = (branches: unknown[]): Shape[] => branches.map((branch) => shapeOf(branch, root, depth + 1))
  const always = shapesOf([...listOf(schema.allOf), follow(schema.$ref, root)])
  const choices = shapesOf([...listOf(schema.anyOf), ...listOf(schema.oneOf)])

  const own = Object.entries(isPlainObject(schema.properties) ? schema.properties : {})
  const properties = new Map<string, unknown[]>(own.map(([name, property]) => [name, [property]]))
  for (const [name, found] of [...always, ...choices].flatMap((shape) => [...shape.properties])) {
    properties.set(name, [...(properties.get(name) ?? []), ...found])
  }
  const inEveryChoice = choices.map((shape) => shape.required).reduce(intersection, choices[0]?.required ?? [])
  const required = [...listOf(schema.required).map(String), ...always.flatMap((shape) => shape.required)]
  return { properties, required: union(required, inEveryChoice) }
}

/** Follows a reference such as `#/$defs/ById`. */
function follow(reference: unknown, root: JsonObject): unknown {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return undefined
  const keys = reference.slice(2).split('/')
  return keys.reduce<unknown>((found, key) => (isPlainObject(found) ? found[key] : undefined), root)
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}
