import { expect, test } from 'vitest'
import { toObjectSchema } from './tool-schema'

test('alternatives become one object, which requires only what each of them does', () => {
  const $defs = {
    Close: { properties: { action: { const: 'close' }, id: { type: 'string' } }, required: ['action', 'id'] },
  }
  const open = { properties: { action: { const: 'open' }, title: { type: 'string' } }, required: ['action', 'title'] }
  const always = { properties: { team: { type: 'string' } }, required: ['team'] }
  expect(toObjectSchema({ $defs, oneOf: [{ $ref: '#/$defs/Close' }, open], allOf: [always] })).toEqual({
    $defs,
    type: 'object',
    description: 'Give one of: action and id; action and title.',
    properties: {
      team: { type: 'string' },
      action: { anyOf: [{ const: 'close' }, { const: 'open' }] },
      id: { type: 'string' },
      title: { type: 'string' },
    },
    required: ['team', 'action'],
  })
})

test('a schema that refers to itself ends', () => {
  const $defs = { Loop: { anyOf: [{ $ref: '#/$defs/Loop' }] } }
  expect(toObjectSchema({ $defs, $ref: '#/$defs/Loop' })).toEqual({
    $defs,
    type: 'object',
    properties: {},
    required: [],
  })
})
