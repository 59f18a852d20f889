import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import { RunStateBadge } from '@/components/ui/state-badge'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { NextTry } from './next-try'
import { BlockerLink } from './run-link'

/** A row's state, with its cause or the words that a search found. */
export function RunOutcome({ run }: { run: RunView }): ReactNode {
  const { message, excerpt } = run
  return (
    <div className="flex @max-lg:flex-col @lg:flex-wrap @lg:items-center items-start gap-x-2 gap-y-0.5">
      <RunStateBadge state={run.state} reason={run.reason} />
      {(message || excerpt) && (
        <div
          className={cn(
            'min-w-0 @lg:flex-1 whitespace-normal text-muted text-xs',
            excerpt ? '@lg:basis-64' : '@lg:basis-24',
          )}
        >
          {message && excerpt?.from !== 'message' && (
            <span title={message} className="line-clamp-2">
              {message}
            </span>
          )}
          {excerpt && (
            <span className="wrap-anywhere block">
              {excerpt.before}
              <mark className="rounded-xs bg-warning-soft font-medium text-ink">{excerpt.match}</mark>
              {excerpt.after}
            </span>
          )}
          {run.nextTry && <NextTry run={run} />}
          {run.causeRunId && <BlockerLink run={run} />}
        </div>
      )}
    </div>
  )
}
