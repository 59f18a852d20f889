import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { range } from 'es-toolkit'
import type { InputOf, OperationName, OutputOf } from '@/lib/api/registry'
import { runStudio } from '@/test/process'
import { changeFromPage } from './browser'
import { call, register, type Site } from './reads-site'
import type { Timings } from './reads-timings'
import { BUILT_IN_AGENT } from './reads-views'

const LEAP_DAY = '0 0 29 2 *'
const [AGENT, GATED_AGENT] = ['bench-open', 'bench-gated']

export const SMALL_FILE = JSON.stringify({
  agents: [{ name: BUILT_IN_AGENT, systemPrompt: 'Write.', schedule: { cron: LEAP_DAY, taskPrompt: 'A tip.' } }],
})

/** Makes, changes and removes one of each thing, once for each sample. */
export async function timeChanges(site: Site, timings: Timings): Promise<void> {
  const { admin, member, keys, seeded } = site
  const change = <Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> =>
    timings.once('change', name, () => call(site, admin, name, input))
  const home = `${site.url}/w/${keys.workspace}`
  const [missionId] = seeded.missionIds as [string]

  await register(site, 'changes', [AGENT, GATED_AGENT])
  await call(site, admin, 'updateAgent', { name: GATED_AGENT, approval: { mode: 'all' } })
  for (const round of range(timings.samples)) {
    const name = randomUUID()
    const mission = await change('createMission', { name })
    await change('updateMission', { id: mission.id, ownerIds: [member.id] })
    await change('archiveMission', { id: mission.id })
    await change('restoreMission', { id: mission.id })
    const calendar = await change('createCalendar', { name, days: ['2030-12-25'] })
    await change('updateCalendar', { id: calendar.id, days: ['2030-12-26'] })
    await change('updateAgent', { name: seeded.agentSlugs[0] as string, limits: { maxConcurrentTasks: 100 + round } })

    const { id } = await change('createSchedule', { missionId, agent: AGENT, name, cron: LEAP_DAY, timezone: 'UTC' })
    await change('updateSchedule', { id, timezone: 'Europe/Paris' })
    await change('pauseSchedule', { id })
    await change('resumeSchedule', { id })
    await timings.once('change', 'from a page (pauseSchedule)', () =>
      changeFromPage(home, admin.cookie, 'pauseSchedule', { id }),
    )
    await change('resumeSchedules', { which: [id] })
    await change('triggerSchedule', { id })
    await change('triggerAgentSchedule', { name: AGENT, scheduleId: id })
    await change('deleteSchedule', { id })
    await change('deleteCalendar', { id: calendar.id })

    const ask = async (): Promise<string> => (await change('executeAgent', { name: GATED_AGENT, missionId })).runId
    await change('approveRun', { id: await ask() })
    const rejected = await change('rejectRun', { id: await ask() })
    await change('stopRun', { id: (await change('rerun', { id: rejected.id })).runId })

    await change('revokeInvitation', { id: (await change('createInvitation', { email: `${name}@example.com` })).id })
    await change('revokeKey', { id: (await change('createKey', { name })).id })
    await change('changeRole', { id: member.id, role: 'admin' })
    await change('changeRole', { id: member.id, role: 'member' })
    await change('createResetLink', { id: member.id })
    await change('markAlerts', {})
    await change('updateAlertEmail', { enabled: false })
    const webhook = await change('createWebhook', { name, url: site.standInUrl })
    await change('updateWebhook', { id: webhook.id, name: 'Renamed' })
    await change('deleteWebhook', { id: webhook.id })
    await change('freezeWorkspace', {})
    await change('unfreezeWorkspace', {})
    await change('applyConfig', { yaml: SMALL_FILE })
  }
}

export async function runCommand({ place, url, admin }: Site, ...args: string[]): Promise<void> {
  const { code, stderr } = await runStudio({ ...place, env: { STUDIO_URL: url, STUDIO_API_KEY: admin.apiKey } }, args)
  if (code !== 0) throw new Error(`studio ${args[0]} failed:\n${stderr}`)
}

export async function timeCommands(site: Site, timings: Timings): Promise<void> {
  const file = join(site.place.dataDir, 'studio.yaml')
  await writeFile(file, SMALL_FILE)
  for (const args of [['--help'], ['validate', file], ['schedules'], ['runs'], ['export']]) {
    await timings.repeat('command', `studio ${args[0]}`, () => runCommand(site, ...args))
  }
}
