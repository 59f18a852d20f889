import { BellRing, ChartColumn, FilePlus2, ListChecks, type LucideIcon, Ticket } from 'lucide-react'
import { NO_RECIPIENTS } from '@/components/editor/deliver-draft'
import type { Draft as ScheduleDraft } from '@/components/editor/draft'

interface Template {
  Icon: LucideIcon
  /** Whether its task cannot be done without a tool to read from. */
  needsTools: boolean
  schedule: Partial<ScheduleDraft>
}

/** Their words are in the messages, under `agents.templates`. */
export const TEMPLATES = {
  digest: { Icon: Ticket, needsTools: true, schedule: { cron: '0 8 * * 1-5' } },
  watcher: {
    Icon: BellRing,
    needsTools: true,
    schedule: { cron: '0 * * * *', includePreviousResult: true, deliver: { ...NO_RECIPIENTS, when: 'news' } },
  },
  report: { Icon: ChartColumn, needsTools: true, schedule: { cron: '0 16 * * 5', includePreviousResult: true } },
  reminder: { Icon: ListChecks, needsTools: false, schedule: { cron: '0 9 * * 1' } },
  blank: { Icon: FilePlus2, needsTools: false, schedule: { cron: '0 9 * * 1-5' } },
} satisfies Record<string, Template>

export type TemplateName = keyof typeof TEMPLATES

/** A message cannot hold braces as they are, so a task is given its placeholders as values. */
export const TASK_PLACEHOLDERS = { date: '{{studio.date}}', yesterday: '{{studio.yesterday}}' }
