import type { JsonObject } from '@/lib/base/schemas'
import { toPlainText } from '@/lib/markdown/text'
import type { RequestContent } from '@/lib/protocol/requests'
import { MAX_LABEL_LENGTH, storable } from '@/lib/protocol/text'
import type { RequestHead } from './row'

const MAX_PREVIEWED_VALUE_LENGTH = 60
/** Enough to fill a preview once the marks are gone. */
const MAX_PARSED_LENGTH = 2000

/** What a list or an alert shows of a request. */
export async function summarize(request: RequestContent): Promise<Pick<RequestHead, 'title' | 'preview'>> {
  switch (request.kind) {
    case 'tool':
      return summary(request.tool, describeValues(request.arguments))
    case 'question':
      return summary(request.question, request.call ? describeValues(request.call.arguments) : (request.choices ?? []))
    case 'form':
      return summary(
        request.title,
        request.form.document
          ? await paragraphsOf(request.form.document.text)
          : request.form.fields.map(({ label }) => label),
      )
  }
}

async function paragraphsOf(markdown: string): Promise<string[]> {
  // A Studio that shows no document never loads the parser.
  const { parseMarkdown } = await import('@/lib/markdown/parse')
  return parseMarkdown(markdown.slice(0, MAX_PARSED_LENGTH)).flatMap((block) =>
    block.type === 'rule' ? [] : toPlainText([block]).replace(/^• /, ''),
  )
}

function summary(title: string, parts: string[]): Pick<RequestHead, 'title' | 'preview'> {
  return { title: oneLine(title, MAX_LABEL_LENGTH), preview: oneLine(parts.join(' · '), MAX_LABEL_LENGTH) || null }
}

/** Each value is cut by itself, so that a long text does not hide the recipient that follows it. */
function describeValues(values: JsonObject): string[] {
  return Object.entries(values).map(([name, value]) => {
    return `${name}: ${oneLine(typeof value === 'string' ? value : JSON.stringify(value), MAX_PREVIEWED_VALUE_LENGTH)}`
  })
}

function oneLine(text: string, maxLength: number): string {
  const line = text.replace(/[ \t\r\n]+/g, ' ').trim()
  return storable(line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line)
}
