import { expect, test } from 'vitest'
import { readDeclaration, visibleDraft } from './declaration'

test.each([
  ['[TASK_FAILED]\nThe server is down.', 'failed', 'The server is down.'],
  ['\n **[task failed]**\r\n\r\nno access', 'failed', 'no access'],
  ['[TASK_FAILED]: no access', 'failed', 'no access'],
  ['[TASK_FAILED] I have no access.', 'failed', 'I have no access.'],
  ['## [TASK_DONE]\n- one\n- two', 'done', '- one\n- two'],
  ['[TASK_DONE]\n[TASK_FAILED] is in the log.', 'done', '[TASK_FAILED] is in the log.'],
  ['[NOTHING_NEW]', 'nothingNew', ''],
  ['[NOTHING_NEW] - checked 3 feeds', 'nothingNew', 'checked 3 feeds'],
  ['Nothing new.', 'nothingNew', 'Nothing new.'],
  ['**Rien de nouveau !**', 'nothingNew', '**Rien de nouveau !**'],
])('%j declares %s', (answer, declared, text) => {
  expect(readDeclaration(answer)).toEqual({ declared, text })
})

test.each([
  'The ticket ends with:\n[NOTHING_NEW]',
  'The log says [TASK_FAILED] twice.',
  '[TASK_FAILED] appears twice in the log.',
  '`[TASK_FAILED]`\nis the marker.',
  '> [TASK_FAILED]\nsaid the log.',
  '```\n[TASK_FAILED]\n```',
  '[Nothing new](https://example.com/post) was published today.',
  'Nothing new in billing, but the site is down.',
])('%j declares nothing', (text) => {
  expect(readDeclaration(text)).toEqual({ text })
})

test.each(['[TASK_DONE]\n', '**[NOTHING_NEW]**\n\n', '# [TASK_FAILED]: '])(
  'no piece of %j shows in a draft',
  (opening) => {
    const answer = `${opening}Three tickets`
    for (let length = 0; length <= answer.length; length++) {
      expect(visibleDraft(answer.slice(0, length))).toBe(answer.slice(opening.length, length).trim())
    }
  },
)
