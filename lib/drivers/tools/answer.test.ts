import { expect, test } from 'vitest'
import { readResult } from './answer'

const tool = { name: 'tool', inputSchema: { type: 'object' } }
const text = (text: string) => ({ type: 'text', text })

test.for([
  ['beside a summary', [text('Found 2')], { ids: [1, 2] }, 'Found 2\n{"ids":[1,2]}'],
  ['alone', [], { ids: [] }, '{"ids":[]}'],
  ['repeated as text', [text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
  ['that wraps the text', [text('Hello')], { result: 'Hello' }, 'Hello'],
])('structured content %s reaches the model once', ([, content, structuredContent, expected]) => {
  expect(readResult(tool, { content, structuredContent })).toEqual({ text: expected, failed: false })
})

test.for([
  [{ ...tool, outputSchema: {} }, 'MCP error -32602: Output validation error: no count', false],
  [{ ...tool, outputSchema: {} }, 'Input validation error: no count', true],
  [{ ...tool, outputSchema: {} }, 'The build failed: Output validation error', true],
  [tool, 'Output validation error: no count', true],
])('only an error about the tool’s own output counts as having acted: %#', ([tool, error, failed]) => {
  expect(readResult(tool, { content: [text(error)], isError: true }).failed).toBe(failed)
})
