import { omit } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import { oneLine } from '@/lib/base/one-line'
import { say } from '@/lib/base/phrase'
import { type AlertKind, WAIT_KINDS } from '@/lib/subjects/alerts/kinds'
import { RUN_REASONS } from '@/lib/subjects/runs/states'
import { UPSTREAM_PROBLEMS } from '@/lib/subjects/schedules/upstream-problems'
import type { Group, Item } from './digest'
import { groupLink, itemLink } from './links'
import type { GroupView } from './schemas'

const SCHEDULE_REASONS = ['failures', 'unreadable', 'failing', 'input_rejected', ...UPSTREAM_PROBLEMS] as const

/** For these, the reason would only repeat the title. */
const SELF_EVIDENT: AlertKind[] = ['capability_withdrawn', ...WAIT_KINDS]

/** A removal with a reason took only that setting from its agent. */
function itemName(kind: AlertKind, { name, reason }: Item): string {
  return oneLine(kind === 'declared_removed' && reason ? `${name}: ${reason}` : name)
}

function groupTitle(locale: Locale, { kind, count, items: [first] }: Group): string {
  const name = first ? itemName(kind, first) : ''
  return say(locale, `alerts.title.${kind}`, {
    count,
    name,
    named: first && count === 1 ? 'yes' : 'no',
    reason: first?.reason ?? '',
  })
}

function reasonInWords(locale: Locale, reason: string | null): string | undefined {
  const ofSchedule = SCHEDULE_REASONS.find((known) => known === reason)
  if (ofSchedule) return say(locale, `alerts.reason.${ofSchedule}`)
  const ofRun = RUN_REASONS.find((known) => known === reason)
  return ofRun && say(locale, `reasons.label.${ofRun}`)
}

function itemDetail(locale: Locale, kind: AlertKind, { missionId, agentName, reason, message }: Item): string {
  if (kind === 'guard_loosened') return say(locale, 'alerts.setting', { name: reason ?? '' })
  const lastDay = kind === 'calendar_ending' && Date.parse(reason ?? '')
  if (lastDay) return say(locale, 'alerts.lastDay', { day: lastDay })
  if (kind === 'delivery_failed') return say(locale, 'alerts.deliveryProblem', { code: reason ?? '' })
  const tool = WAIT_KINDS.includes(kind) && message && say(locale, 'alerts.tool', { name: message })
  const label = !SELF_EVIDENT.includes(kind) && reasonInWords(locale, reason)
  const why = label && message ? say(locale, 'alerts.cause', { label, message }) : label
  return [tool, why, missionId && agentName && say(locale, 'alerts.agent', { name: oneLine(agentName) })]
    .filter(Boolean)
    .join(' · ')
}

export function messageTitle(locale: Locale, [first, ...others]: Group[], test = false): string {
  if (!first) return say(locale, test ? 'alerts.test.title' : 'alerts.nothingLeft')
  return say(locale, 'alerts.andOthers', { title: groupTitle(locale, first), others: others.length })
}

/** `home` is the workspace's path or address, which the links begin with. */
export function describeGroups(locale: Locale, home: string, groups: Group[]): GroupView[] {
  return groups.map((group) => {
    const { kind, count } = group
    const { path, target } = groupLink(group)
    return {
      kind,
      count,
      title: groupTitle(locale, group),
      advice: say(locale, `alerts.advice.${kind}`, { count }),
      action: say(locale, `alerts.open.${target}`),
      link: home + path,
      items: group.items.map((item) => ({
        ...omit(item, ['agentName']),
        name: itemName(kind, item),
        detail: itemDetail(locale, kind, item),
        link: home + itemLink(kind, item).path,
      })),
    }
  })
}
