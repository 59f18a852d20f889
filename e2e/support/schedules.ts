import type { Page } from '@playwright/test'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'
import { type AgentDefinition, type Controller, settingsFor, startController } from '@/lib/kit'
import type { InputOf } from '@/lib/server/runtime'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { test as base, expect } from '.'

interface ScheduleFixtures {
  /** Registers real agents, on a controller that closes with the test. */
  host(...agents: AgentDefinition[]): Promise<Controller>
  /** Creates a schedule in a mission of this test's own. Unless told otherwise it is due only at New Year. */
  addSchedule(
    terms: Pick<InputOf<'createSchedule'>, 'agent' | 'name'> & Partial<InputOf<'createSchedule'>>,
  ): Promise<ScheduleView>
}

export const test = base.extend<ScheduleFixtures>({
  host: async ({ studio }, use) => {
    const controllers: Controller[] = []
    await use(async (...agents) => {
      const controller = await startController({
        agents,
        studio: settingsFor(studio.url, studio.workspace, studio.agentKey),
      })
      controllers.push(controller)
      return controller
    })
    await Promise.all(controllers.map((controller) => controller.close()))
  },
  addSchedule: async ({ api }, use, { testId }) => {
    const mission = await api<'createMission'>('POST /api/missions', { name: `Mission ${testId}` })
    await use((terms) =>
      api<'createSchedule'>('POST /api/schedules', {
        missionId: mission.id,
        cron: '@yearly',
        timezone: 'UTC',
        ...terms,
      }),
    )
  },
})

/** Opens a page and waits for its scripts, since what is typed before they run is not seen. */
export async function visit(page: Page, path: string): Promise<void> {
  // The first thing that they do is note the browser's zone.
  const name = PREFERENCE_COOKIES.zone
  await page.context().clearCookies({ name })
  await page.goto(path)
  await expect.poll(() => page.context().cookies()).toContainEqual(expect.objectContaining({ name }))
}
