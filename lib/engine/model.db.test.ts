import { countBy, range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { play } from '@/test/model/play'
import { scenarios } from '@/test/model/scenario'

// MODEL_SCENARIOS=200 plays more scenarios. MODEL_SEED=17 begins at that seed, and without MODEL_SCENARIOS it also
// shrinks a failing scenario.
const { MODEL_SCENARIOS, MODEL_SEED } = process.env
const shrinking = Boolean(MODEL_SEED && !MODEL_SCENARIOS)
const first = Number(MODEL_SEED ?? 1)
const seeds = range(first, first + Number(MODEL_SCENARIOS ?? (shrinking ? 1 : 3)))

test.for(seeds)('the rules hold through scenario %i', { timeout: 30 * MINUTE }, async (seed, { annotate }) => {
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const { breaches, story, runs } = await play(scenario)
    expect(breaches, story.join('\n')).toEqual([])
    await annotate(JSON.stringify(countBy(runs, ({ state, reason }) => `${state} ${reason ?? ''}`.trim())))
  })
  await fc.assert(property, { seed, numRuns: 1, unbiased: true, endOnFailure: !shrinking })
})
