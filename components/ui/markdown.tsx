import { memo, type ReactNode } from 'react'
import { toHtml } from '@/lib/markdown/html'
import { parseMarkdown } from '@/lib/markdown/parse'
import { cn } from './cn'

const STYLE = [
  'wrap-break-word min-w-0 space-y-3 [&_li>*+*]:mt-0.5 [&_p]:whitespace-pre-wrap',
  '[&_:is(h3,h4,h5)]:font-semibold [&_h3]:text-lg [&>:is(h3,h4,h5):not(:first-child)]:mt-5',
  '[&_:is(ul,ol)]:space-y-1 [&_:is(ul,ol)]:pl-6 [&_ol]:list-decimal [&_ul]:list-disc',
  '[&_a]:text-accent [&_a]:underline [&_a]:underline-offset-2',
  '[&_blockquote]:space-y-2 [&_blockquote]:border-line-strong [&_blockquote]:border-l-2 [&_blockquote]:pl-3',
  '[&_code]:rounded [&_code]:bg-subtle [&_code]:px-1 [&_code]:text-xs',
  '[&_pre]:wrap-anywhere [&_pre]:whitespace-pre-wrap [&_pre]:rounded-lg [&_pre]:border [&_pre]:bg-canvas [&_pre]:p-3',
  '[&_pre]:text-xs [&_pre]:leading-5',
  '[&_:is(th,td)]:border [&_:is(th,td)]:px-2.5 [&_:is(th,td)]:py-1.5 [&_table]:text-sm [&_td]:align-top',
  // On a phone, a table scrolls sideways sooner than put each word on a line of its own.
  'max-sm:[&_:is(th,td)]:max-w-56 max-sm:[&_table]:w-max',
  '[&_th]:bg-canvas [&_th]:font-semibold',
]

/** What an agent or a model wrote: Markdown, plain text or JSON. It runs no script and loads nothing. */
export const Markdown = memo(function Markdown({ text, className }: { text: string; className?: string }): ReactNode {
  const __html = toHtml(parseMarkdown(text))
  // `toHtml` escapes all text and writes every tag itself.
  return <div className={cn(STYLE, className)} dangerouslySetInnerHTML={{ __html }} />
})
