import { Bot, CalendarClock, Flag, History } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import type { Found } from '@/lib/workflows/reports/find-by-name'
import type { CommandGroup, Verb } from './commands'

export type FoundSchedule = Found['schedules'][number]

/** The schedules to which each verb can apply. Only an owner resumes. */
const CANDIDATES = { trigger: {}, pause: { state: 'active' }, resume: { state: 'paused', mine: true } } as const

interface FoundCommands {
  groups: CommandGroup[]
  /** True while the groups answer an earlier search. They stay in view, so that the list does not flicker. */
  stale: boolean
  /** What to say under the list. */
  note?: string
}

/** What the server finds by name: things to open, or with a verb, the schedules to which to do it. */
export function useFoundCommands(
  search: string,
  verb: Verb | null,
  act: (verb: Verb, schedule: FoundSchedule) => void,
): FoundCommands {
  const t = useTranslations('palette')
  const ui = useTranslations('ui')
  const router = useRouter()
  const home = `/w/${useWorkspace()}`
  const enabled = Boolean(search || verb)
  const input = { search, ...(verb && CANDIDATES[verb]) }
  const { data, error, isPlaceholderData } = useRead('findByName', input, { enabled })
  if (!enabled) return { groups: [], stale: false }
  if (error) return { groups: [], stale: false, note: error.message || t('noAnswer') }
  if (!data) return { groups: [], stale: true, note: ui('loading') }

  const open = (path: string) => () => router.push(home + path)
  const schedules = data.schedules.map((schedule) => {
    const { id, name, state, missionName, blocked } = schedule
    return {
      id,
      Icon: CalendarClock,
      label: name,
      hint: state === 'active' ? missionName : `${ui(`scheduleState.${state}`)} · ${missionName}`,
      disabledReason: verb && blocked[verb],
      run: verb ? () => act(verb, schedule) : open(`/schedules/${id}`),
    }
  })
  const agents = data.agents.map(({ name, displayName }) => ({
    id: `agent/${name}`,
    Icon: Bot,
    label: displayName,
    hint: name === displayName ? undefined : name,
    run: open(`/agents/${name}`),
  }))
  const missions = data.missions.map(({ id, name }) => ({ id, Icon: Flag, label: name, run: open(`/missions/${id}`) }))
  const inRuns = {
    id: 'searchRuns',
    Icon: History,
    label: t('searchRuns', { search }),
    run: open(`/runs?${new URLSearchParams({ search })}`),
  }
  const others = [
    { heading: ui('nav.agents'), commands: agents },
    { heading: ui('nav.missions'), commands: missions },
    { heading: ui('nav.runs'), commands: [inRuns] },
  ]
  const truncated = verb ? data.truncated.includes('schedules') : data.truncated.length > 0
  return {
    groups: [{ heading: ui('nav.schedules'), commands: schedules }, ...(verb ? [] : others)],
    stale: isPlaceholderData,
    note: truncated ? t('more') : verb && schedules.length === 0 ? t(`none.${verb}`) : undefined,
  }
}
