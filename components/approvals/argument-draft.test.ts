import { expect, test } from 'vitest'
import { withHiddenShown } from '@/components/ui/hidden-characters'
import { readArguments } from './argument-draft'

const asked = { to: 'a@example.com', body: 'One\r\nTwo', copies: 1 }
const edited = (edits: object) => ({ edits: new Map(Object.entries(edits)) })

test.each([
  [edited({}), { input: asked }],
  [edited({ to: '12', copies: ' 2 ' }), { input: { ...asked, to: '12', copies: 2 } }],
  [edited({ to: 'b@example.com \n', body: 'One\n' }), { input: { ...asked, to: 'b@example.com', body: 'One\n' } }],
  [edited({ copies: 'two' }), { field: 'input.copies', cause: expect.any(String) }],
  [{ json: '{"to": "b@example.com"}' }, { input: { to: 'b@example.com' } }],
  [{ json: '[]' }, { field: 'input', cause: '' }],
])('changed arguments keep their types, and the others stay as they were (%#)', (draft, reading) => {
  expect(readArguments(asked, draft)).toEqual(reading)
})

test('characters that hide or reorder text are named', () => {
  expect(withHiddenShown('a\u202eb\u200b\0\n\té👩‍💻')).toBe('a⟨U+202E⟩b⟨U+200B⟩⟨U+0000⟩\n\té👩‍💻')
})
