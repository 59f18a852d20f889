import {
  Building2,
  Languages,
  LogOut,
  type LucideIcon,
  Pause,
  Play,
  Plus,
  Snowflake,
  SunMoon,
  UserPlus,
  UserRound,
  Zap,
} from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { NewCalendarButton } from '@/components/calendars/calendar-table'
import { useAccountStep } from '@/components/data/use-account-step'
import { areasFor } from '@/components/frame/places'
import { applyTheme, THEMES } from '@/components/frame/preferences'
import { LANGUAGES, useChooseLanguage } from '@/components/frame/use-language'
import { useViewer } from '@/components/frame/viewer'
import { NewMission } from '@/components/missions/mission-forms'
import { EndFreeze, StartFreeze } from '@/components/settings/freeze'
import { Invite } from '@/components/settings/invitations'
import { NewKey } from '@/components/settings/new-key'
import { isReadOnly, mayCreateWorkspace } from '@/lib/base/read-only'
import type { Membership } from '@/lib/server/runtime'
import type { WorkspaceView } from '@/lib/subjects/workspace/schemas'
import type { en } from '@/messages/en'
import type { Command, CommandGroup, Summon, Verb } from './commands'

export interface Surroundings {
  workspace: WorkspaceView
  workspaces: Membership[]
  canEmail: boolean
}

/** The commands that need no search on the server: the actions and pages that the role can use, and preferences. */
export function useFixedCommands(
  { workspace, workspaces, canEmail }: Surroundings,
  summon: Summon,
  askForSchedule: (verb: Verb) => void,
): CommandGroup[] {
  const t = useTranslations('palette')
  const ui = useTranslations('ui')
  const { role } = useViewer()
  const locale = useLocale()
  const router = useRouter()
  const chooseLanguage = useChooseLanguage(true)
  const signOut = useAccountStep('signOut', { goTo: () => '/sign-in' })
  const home = `/w/${workspace.slug}`

  function action(id: keyof typeof en.palette.actions, Icon: LucideIcon, run: () => void): Command {
    return { id, Icon, run, label: t(`actions.${id}.label`), keywords: t(`actions.${id}.keywords`) }
  }

  function onSchedule(verb: Verb, Icon: LucideIcon): Command {
    return { ...action(verb, Icon, () => askForSchedule(verb)), staysOpen: true }
  }

  const forWriters = [
    action('newSchedule', Plus, () => router.push(`${home}/schedules/new`)),
    onSchedule('trigger', Zap),
    onSchedule('pause', Pause),
    onSchedule('resume', Play),
    action('newMission', Plus, () => summon(<NewMission whyNot={null} />)),
    action('newCalendar', Plus, () => summon(<NewCalendarButton />)),
  ]
  const forAdmins = [
    action('newAgent', Plus, () => router.push(`${home}/new-agent`)),
    action('invite', UserPlus, () => summon(<Invite whyNot={null} canEmail={canEmail} />)),
    workspace.freeze
      ? action('unfreeze', Snowflake, () => summon(<EndFreeze whyNot={null} />))
      : action('freeze', Snowflake, () => summon(<StartFreeze frozen={false} whyNot={null} />)),
  ]
  const actions = [
    ...(isReadOnly(role) ? [] : forWriters),
    ...(role === 'admin' ? forAdmins : []),
    action('newKey', Plus, () => summon(<NewKey kind="api" whyNot={null} />)),
  ]

  const pages = areasFor(role).flatMap((area) =>
    area.pages.map(({ name, path, Icon }) => ({
      id: name,
      Icon,
      label: ui(`nav.${name}`),
      hint: name === area.name ? undefined : ui(`nav.${area.name}`),
      keywords: name === 'calendars' || name === 'usage' ? t(`pageKeywords.${name}`) : undefined,
      run: () => router.push(home + path),
    })),
  )

  const personal: Command[] = [
    ...workspaces
      .filter(({ slug }) => slug !== workspace.slug)
      .map(({ slug, name }) => ({
        id: `workspace/${slug}`,
        Icon: Building2,
        label: t('switchWorkspace', { name }),
        run: () => router.push(`/w/${slug}`),
      })),
    ...(mayCreateWorkspace(workspaces) ? [action('newWorkspace', Plus, () => router.push('/new-workspace'))] : []),
    ...LANGUAGES.filter(({ value }) => value !== locale).map(({ value, label }) => ({
      id: value,
      Icon: Languages,
      label: t('language', { name: label }),
      run: () => chooseLanguage(value),
    })),
    ...THEMES.map((theme) => ({
      id: theme,
      Icon: SunMoon,
      label: t('theme', { name: ui(`frame.themes.${theme}`) }),
      run: () => applyTheme(theme),
    })),
    action('account', UserRound, () => router.push('/account')),
    action('signOut', LogOut, () => signOut.run({})),
  ]

  return [
    { heading: t('groups.actions'), commands: actions },
    { heading: t('groups.pages'), commands: pages },
    { heading: t('groups.personal'), commands: personal },
  ]
}
