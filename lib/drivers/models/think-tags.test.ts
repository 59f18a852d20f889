import { expect, test } from 'vitest'
import { answerSoFar, thinksFirst, withoutThinking } from './think-tags'

test.for([
  ['<think>Hm.</think>\n\nTwo.', 'Two.'],
  ['Hm, `a` or b.\n</think>\nTwo.', 'Two.'],
  ['<thinking>Hm.</thinking>One. <think>More.</think>Two.', 'One. Two.'],
  ['\n<think>Hm, and on', ''],
  ['Close it with `</think>`.', 'Close it with `</think>`.'],
  ['```\n<think>a</think>\n```', '```\n<think>a</think>\n```'],
  ['It writes <think> first.', 'It writes <think> first.'],
  ['  a < b', '  a < b'],
] as const)('the answer in %j is %j', ([text, answer]) => {
  expect(withoutThinking(text)).toBe(answer)
})

test('no beginning of a text shows its reasoning, or part of a tag', () => {
  const text = '<think>Hm.</think>Two.'
  const shown = new Set([...text].map((_, length) => answerSoFar(text.slice(0, length + 1))))
  expect([...shown]).toEqual(['', 'T', 'Tw', 'Two', 'Two.'])
})

test.for([
  ['deepseek-ai/DeepSeek-R1-Distill-Llama-8B', ''],
  ['Qwen/Qwen3-30B-A3B-Thinking-2507', ''],
  ['llama3.3', 'Hm'],
] as const)('before any tag, %s shows %j', ([model, shown]) => {
  expect(answerSoFar('Hm', thinksFirst(model))).toBe(shown)
  expect(answerSoFar('Hm.</think>Tw', thinksFirst(model))).toBe('Tw')
})
