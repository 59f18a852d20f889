import { AxeBuilder } from '@axe-core/playwright'
import { expect, type Page } from '@playwright/test'

const WCAG_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']

/** Fails with one line for each element of the page that breaks a WCAG AA rule. */
export async function expectAccessible(page: Page): Promise<void> {
  async function faults(): Promise<string[]> {
    // Studio has no frames, so axe needs no second page to join their results. It need not describe what passes.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
    const { violations } = await axe.withTags(WCAG_AA).analyze()
    return violations.flatMap(({ id, help, nodes }) => nodes.map(({ html }) => `${id} (${help}): ${html}`))
  }
  // A page is judged once it has settled: its title, for one, streams in after its content.
  await expect.poll(faults, { message: `Accessibility of ${page.url()}`, timeout: 60_000 }).toEqual([])
}

export async function expectAccessibleInBothThemes(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expectAccessible(page)
  }
}
