import { useTranslations } from 'next-intl'
import { useRead } from '@/components/data/use-read'
import { SECOND } from '@/lib/base/time'
import type { AgentView } from '@/lib/subjects/agents/schemas'

const EVERY_MS = 10 * SECOND

interface ChosenAgent {
  /** Null until one is chosen and read. */
  agent: AgentView | null
  /** Why Studio would refuse to run it now in that mission. With no agent, what would hold for any. */
  whyNotRun: string | null
}

/** Keeps a form's agent up to date, since a freeze may begin, or a budget run out, while the form is open. */
export function useAgent(name: string | null, missionId: string | null, known?: AgentView): ChosenAgent {
  const t = useTranslations('errors')
  const initial = known?.name === name ? known : undefined
  const { data } = useRead('getAgent', { name: name ?? '' }, { initial, enabled: name !== null, everyMs: EVERY_MS })
  const caps = useRead('getCaps', { missionId: missionId ?? undefined }, { everyMs: EVERY_MS })
  const agent = data?.name === name ? data : null
  const workspace = useRead('getWorkspace', {}, { enabled: name === null, everyMs: EVERY_MS })
  const frozen = name === null && workspace.data?.freeze ? t('frozen') : null
  return { agent, whyNotRun: agent?.can.start.whyNot ?? frozen ?? caps.data?.blocked.start ?? null }
}
