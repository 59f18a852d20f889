import { expect, test } from 'vitest'
import { readHeaders } from '@/lib/subjects/tool-servers/headers'
import { readHeadersText } from './headers-text'

test.for([
  ' Authorization : Bearer a:b \r\n\r\nX-Team:support',
  '{\n  "Authorization": "Bearer a:b",\n  "X-Team": "support"\n}',
  '{"Authorization": "Bearer a:b", "X-Team": "support"}',
  '"Authorization": "Bearer a:b",\n"X-Team": "support"',
  `-H "Authorization: Bearer a:b" \\\n--header 'X-Team: support'`,
])('reads %j', (text) => {
  expect(readHeaders(readHeadersText(text))).toEqual({ Authorization: 'Bearer a:b', 'X-Team': 'support' })
})

test.for([
  ['Bearer pasted-key', 'a name without spaces'],
  ['Bearer pasted-key:more', 'a name without spaces'],
  ['Host: example.com', 'sets the header Host itself'],
  ['X-Key: one\nx-key: two', 'given twice'],
  ['X-Key: pasted-key…', 'ASCII'],
  [Array.from({ length: 21 }, (_, n) => `X-${n}: on`).join('\n'), '20 headers'],
])('refuses %j, and quotes no value', ([text, cause]) => {
  expect(() => readHeaders(readHeadersText(text))).toThrow(cause)
  expect(() => readHeaders(readHeadersText(text))).not.toThrow('pasted-key')
})
