import { Command as Cmdk } from 'cmdk'
import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import { OPTION_STYLE } from '@/components/ui/overlay-style'
import type { Command, CommandGroup } from './commands'

interface CommandListProps {
  groups: CommandGroup[]
  /** Stale rows are shown, but cannot be chosen. */
  stale?: boolean
  onChoose(command: Command): void
}

export function CommandList({ groups, stale, onChoose }: CommandListProps): ReactNode {
  return groups
    .filter(({ commands }) => commands.length > 0)
    .map(({ heading, commands }) => (
      <Cmdk.Group
        key={heading ?? ''}
        heading={heading && <div className="px-2 pt-2 pb-1 font-medium text-muted text-xs">{heading}</div>}
      >
        {commands.map((command) => (
          <Cmdk.Item
            // cmdk selects the first row only when rows mount, so fresh ones must not reuse the stale ones.
            key={`${command.id} ${stale}`}
            value={command.id}
            disabled={stale || Boolean(command.disabledReason)}
            onSelect={() => onChoose(command)}
            className={cn(
              OPTION_STYLE,
              'min-h-9 pointer-coarse:min-h-11 gap-2.5 data-[selected=true]:bg-subtle [&>svg]:size-4 [&>svg]:text-muted',
              command.disabledReason && 'cursor-not-allowed text-muted',
            )}
          >
            <command.Icon />
            <span className="min-w-0 flex-1">
              <span className="block truncate">{command.label}</span>
              {command.disabledReason && <span className="block text-xs">{command.disabledReason}</span>}
            </span>
            {command.hint && <span className="max-w-2/5 truncate text-muted text-xs">{command.hint}</span>}
          </Cmdk.Item>
        ))}
      </Cmdk.Group>
    ))
}
