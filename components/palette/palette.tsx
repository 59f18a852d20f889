import { Command as Cmdk } from 'cmdk'
import { ArrowLeft, Search, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Dialog } from 'radix-ui'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from 'react'
import { useOperation } from '@/components/data/use-operation'
import { PauseDialog } from '@/components/schedules/pause-dialog'
import { useRunNow } from '@/components/schedules/use-run-now'
import { Button } from '@/components/ui/button'
import { Navigating } from '@/components/ui/link'
import { Summoned } from '@/components/ui/summoned'
import { matchesLoosely } from '@/lib/base/loose-match'
import { CommandList } from './command-list'
import type { Command, Verb } from './commands'
import { type Surroundings, useFixedCommands } from './use-fixed-commands'
import { type FoundSchedule, useFoundCommands } from './use-found-commands'

interface PaletteProps extends Surroundings {
  open: boolean
  onOpenChange(open: boolean): void
}

/** Goes to any page, schedule, agent or mission, or starts an action. It stays mounted, for the dialogs that it opens. */
export function Palette({ open, onOpenChange, ...surroundings }: PaletteProps): ReactNode {
  const t = useTranslations('palette')
  const all = useTranslations()
  const [typed, setTyped] = useState('')
  const [verb, setVerb] = useState<Verb | null>(null)
  const [dialog, summon] = useState<ReactNode>()
  const input = useRef<HTMLInputElement>(null)
  const opener = useRef<HTMLElement | null>(null)
  const chosen = useRef<Command | null>(null)
  const runNow = useRunNow()
  const resume = useOperation('resumeSchedule', { success: all('schedules.actions.resumed') })

  function ask(next: Verb | null): void {
    setVerb(next)
    setTyped('')
    input.current?.focus()
  }

  function act(action: Verb, schedule: FoundSchedule): void {
    if (action === 'trigger') runNow.start(schedule)
    else if (action === 'resume') void resume.run({ id: schedule.id })
    else summon(<PauseDialog schedule={schedule} />)
  }

  function choose(command: Command): void {
    if (command.staysOpen) command.run()
    else {
      chosen.current = command
      onOpenChange(false)
    }
  }

  /** The command runs once the focus is back, so that a dialog which it opens knows where to return it. */
  function afterClosing(): void {
    ask(null)
    opener.current?.focus()
    chosen.current?.run()
    chosen.current = null
  }

  function backOnBackspace({ key, repeat }: KeyboardEvent): void {
    if (key === 'Backspace' && !typed && !repeat) ask(null)
  }

  const search = typed.trim()
  const found = useFoundCommands(search, verb, act)
  // An action takes one request at a time, so the next has to wait.
  const busy = runNow.pending || resume.pending
  const fixed = useFixedCommands(surroundings, summon, ask).map(({ heading, commands }) => ({
    heading,
    commands: commands.filter(
      ({ label, hint, keywords }) => !verb && matchesLoosely([label, hint, keywords].join(' '), search),
    ),
  }))
  // It is the first row, so that pressing Enter twice acts on no schedule by accident.
  const back: Command = { id: 'back', Icon: ArrowLeft, label: t('back'), staysOpen: true, run: () => ask(null) }
  return (
    <>
      <Dialog.Root open={open} onOpenChange={onOpenChange}>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-44 bg-scrim" />
          <Dialog.Content
            aria-describedby={undefined}
            onOpenAutoFocus={(event) => {
              event.preventDefault()
              opener.current = document.activeElement as HTMLElement
              input.current?.focus()
            }}
            onCloseAutoFocus={afterClosing}
            className="fixed inset-x-2 top-2 z-44 mx-auto max-w-xl rounded-xl border bg-raised text-sm shadow-overlay outline-none motion-safe:animate-appear sm:top-[14vh]"
          >
            <Dialog.Title className="sr-only">{all('ui.search')}</Dialog.Title>
            <Cmdk label={t(`ask.${verb ?? 'anything'}`)} shouldFilter={false} vimBindings={false} loop>
              {/* biome-ignore lint/a11y/noStaticElementInteractions: it only keeps cmdk from taking Enter from its buttons */}
              <div className="flex items-center gap-1.5 border-b px-2.5" onKeyDown={keepEnterForButtons}>
                <Search className="m-1.5 size-4 shrink-0 text-muted" />
                <Cmdk.Input
                  ref={input}
                  value={typed}
                  onValueChange={setTyped}
                  onKeyDown={backOnBackspace}
                  placeholder={t(`ask.${verb ?? 'anything'}`)}
                  className="h-12 w-full min-w-0 pointer-coarse:text-lg text-base outline-none placeholder:text-muted"
                />
                <Dialog.Close asChild>
                  <Button variant="ghost" size="sm" icon={<X />} aria-label={all('ui.close')} />
                </Dialog.Close>
              </div>
              <Cmdk.List
                label={t('results')}
                aria-busy={found.stale}
                onClickCapture={ignoreSecondClick}
                className="max-h-[min(26rem,60dvh)] scroll-py-8 overflow-y-auto p-1.5"
              >
                <CommandList groups={verb && !search ? [{ commands: [back] }] : fixed} onChoose={choose} />
                <CommandList groups={found.groups} stale={found.stale || (busy && verb !== null)} onChoose={choose} />
              </Cmdk.List>
              <p role="status" className="px-3.5 pb-3 text-muted text-xs empty:p-0">
                {found.note}
              </p>
            </Cmdk>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      {busy && <Navigating />}
      {runNow.question}
      <Summoned value={() => summon(undefined)}>{dialog}</Summoned>
    </>
  )
}

/** The first half of a double click may have put another row under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation()
}

function keepEnterForButtons(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLButtonElement) event.stopPropagation()
}
