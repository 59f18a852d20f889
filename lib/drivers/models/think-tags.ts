/** Code, in which a tag is only text; a block of reasoning, closed or not; or a closing tag by itself. */
const PIECE = /(```[\s\S]*?```|`[^`\n]*`)|(<think(?:ing)?>)[\s\S]*?(?:(<\/think(?:ing)?>)|$)|<\/think(?:ing)?>/g
const UNFINISHED_TAG = /<\/?(t|th|thi|thin|think[ing]*)?$/
const CLOSING_TAG = /<\/think(?:ing)?>/
const THINKS_FIRST = /deepseek.*r1|qwq|qwen-?3\.\d|minimax-m|think/i

/** The text without the reasoning that some models write into it. */
export function withoutThinking(text: string): string {
  let answer = ''
  let position = 0
  for (const { 0: piece, 1: code, 2: opening, 3: closing, index } of text.matchAll(PIECE)) {
    answer += text.slice(position, index)
    position = index + piece.length
    // An opening tag that is never closed, after the answer has begun, is part of the answer.
    if (code || (opening && !closing && answer.trim())) answer += piece
    // Some chat templates write the opening tag into the prompt, so that only the closing one comes.
    else if (!opening) answer = ''
  }
  answer += text.slice(position)
  return answer === text ? text : answer.trimStart()
}

/** Whether the model's chat template opens its reasoning in the prompt, so that its text begins with reasoning. */
export function thinksFirst(model: string): boolean {
  return THINKS_FIRST.test(model)
}

/** The answer in a text that is still being written, and so may end inside a tag. */
export function answerSoFar(text: string, opensInReasoning = false): string {
  if (opensInReasoning && !CLOSING_TAG.test(text)) return ''
  return withoutThinking(text).replace(UNFINISHED_TAG, '')
}
