/** What a model may say of its task, with a marker that opens its answer. Plain text works on a model with no tools. */
const MARKERS = { done: '[TASK_DONE]', failed: '[TASK_FAILED]', nothingNew: '[NOTHING_NEW]' } as const

export type Declaration = keyof typeof MARKERS

/** Part of every prompt's stable prefix, so it must not vary between an agent's runs. */
export function instructionsFor(questionTool?: string): string {
  const asking = questionTool
    ? `so a question reaches a person only through the ${questionTool} tool`
    : 'so nobody can answer a question'
  return `You run unattended, ${asking}. ${DECLARATION_INSTRUCTIONS}`
}

const DECLARATION_INSTRUCTIONS = `Your last message is the result that people read: write it in Markdown, with no preamble.
In these cases only, put a marker alone on the first line of that message:
${MARKERS.failed} if you could not do the task. Then say why.
${MARKERS.nothingNew} if the task is to report what is new, and nothing is.
${MARKERS.done} if your tool calls failed, but you did the task all the same.`

/** Models often write the marker in bold or as a heading. In code, a quotation or a list it is only quoted. */
const OPENING_MARKER = /^(?:#+ )?(?:\*\*)?\[(TASK[_ ]DONE|TASK[_ ]FAILED|NOTHING[_ ]NEW)\](?:\*\*)?/i
/** The end of the line, punctuation or a new sentence. A sentence that merely goes on is about the marker. */
const AFTER_MARKER = /^[ \t]*(?:$|\r?\n|[:.]\s*|[-–—]\s+|(?=\p{Lu}))/u
const PLAIN_NOTHING_NEW = /^[*_]*(?:nothing new|rien de nouveau)[\s.!*_]*$/i
/** An opening that may yet grow into a marker. */
const UNFINISHED_MARKER = /^[#* ]*(?:\[[a-z_ ]{0,11}\]?\*?)?$/i

/** Splits a model's answer into what it declares and the text that people are shown. */
export function readDeclaration(answer: string): { declared?: Declaration; text: string } {
  const text = answer.trim()
  if (PLAIN_NOTHING_NEW.test(text)) return { declared: 'nothingNew', text }
  const [opening, word] = OPENING_MARKER.exec(text) ?? []
  const separator = opening && AFTER_MARKER.exec(text.slice(opening.length))
  if (!word || !separator) return { text }
  const marker = `[${word.toUpperCase().replace(' ', '_')}]`
  const declared = (Object.keys(MARKERS) as Declaration[]).find((each) => MARKERS[each] === marker)
  return { declared, text: text.slice(opening.length + separator[0].length).trim() }
}

/** What people are shown of an answer that is still being written. */
export function visibleDraft(draft: string): string {
  return UNFINISHED_MARKER.test(draft.trim()) ? '' : readDeclaration(draft).text
}
