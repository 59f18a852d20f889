import { expect, test } from 'vitest'
import { checkOptions, readApiKey, readBaseUrl } from './input'
import { pricesSchema } from './schemas'

test.for([
  ['openai', '', null],
  ['openai', 'https://API.openai.com/', null],
  ['anthropic', 'https://api.anthropic.com/v1/messages', null],
  ['openai-compatible', 'localhost:11434', 'http://localhost:11434/v1'],
  ['openai-compatible', 'example.com/', 'https://example.com'],
  ['openai-compatible', 'https://example.com/v1/chat/completions/?v=2#top', 'https://example.com/v1?v=2'],
] as const)('for %s, the base URL %j is stored as %j', ([kind, typed, stored]) => {
  expect(readBaseUrl(kind, typed)).toBe(stored)
})

test.for([
  ['', 'needs a base URL'],
  ['ftp://example.com', 'must begin with http'],
  ['/v1', 'must begin with http'],
  ['https://me:secret@example.com', 'no name or password'],
  ['http://169.254.1.1/v1', 'are refused'],
  ['http://[::ffff:169.254.1.1]/v1', 'are refused'],
] as const)('the base URL %j is refused', ([typed, why]) => {
  expect(() => readBaseUrl('azure', typed)).toThrow(why)
})

test('a key may be pasted with its scheme, but not with a line break', () => {
  expect([readApiKey('Bearer sk-1'), readApiKey('')]).toEqual(['sk-1', null])
  expect(() => readApiKey('sk-\n1')).toThrow('line break')
})

test('options cannot replace the conversation or raise the output limit', () => {
  const sound = { temperature: 0, stream_options: null, generationConfig: { topK: 3 } }
  expect(checkOptions(sound)).toBe(sound)
  for (const options of [
    { max_tokens: null },
    { n: 2 },
    { generationConfig: { maxOutputTokens: 1 } },
    { generationConfig: null },
  ]) {
    expect(() => checkOptions(options)).toThrow('cannot be an option')
  }
})

test.for([{ input: -1, output: 1 }, { input: 1, output: 1e9 }, { input: 'one', output: 1 }, { input: 1 }])(
  'the price %j is refused',
  (price) => {
    expect(pricesSchema.safeParse({ small: price }).success).toBe(false)
  },
)
