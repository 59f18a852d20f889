import { expect, test } from 'vitest'
import { readStartReply } from './answers'

function read(status, body = '', { repeatable = false, type = 'application/json' } = {}) {
  const reply = { kind: 'answer', status, headers: { 'content-type': type }, body: Buffer.from(body) }
  return readStartReply(reply, repeatable, (text) => text)
}

test.each([
  [200, '{"id": 12345678901234567890}', { status: 'succeeded', result: '{"id": 12345678901234567890}' }],
  [200, '\ufeff"Done"', { status: 'succeeded', result: 'Done' }],
  [204, '', { status: 'succeeded' }],
  [200, 'PK\0\0', { status: 'succeeded' }],
  [202, 'Queued', { status: 'running' }],
  [200, '\n\n{"__error__": {"error": "ValueError", "message": "No city"}}', { status: 'failed', message: 'No city' }],
])('%i with %j is a report', (status, body, report) => {
  expect(read(status, body)).toEqual({ kind: 'accepted', report })
})

test('an answer is read in its own character set', () => {
  expect(read(200, [0xe9], { type: 'text/plain; charset=iso-8859-1' }).report.result).toBe('é')
})

test.each([
  [301, false, false, false],
  [303, false, true, true],
  [401, true, false, false],
  [409, false, false, false],
  [409, true, true, true],
  [429, false, false, false],
  [429, true, false, true],
  [500, false, true, true],
])('%i, repeatable %s: may have arrived %s, retryable %s', (status, repeatable, mayHaveArrived, retryable) => {
  const message = `HTTP ${status}: Not now`
  expect(read(status, '{"message": "Not now"}', { repeatable })).toMatchObject({ mayHaveArrived, retryable, message })
})
