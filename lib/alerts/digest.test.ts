import { chunk, range } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { later, MINUTE } from '@/lib/core/time'
import { addToDigest, closingTime, EMPTY_DIGEST, MAX_LISTED, narrowTo } from './digest'
import { ALERT_KINDS, type AlertKind } from './kinds'

function event(kind: AlertKind, number: number, more = {}) {
  const facts = { at: '2027-03-01T09:00:00.000Z', agent: 'writer', agentName: 'Writer', reason: null }
  return {
    kind,
    item: { ...facts, name: `S${number}`, missionId: 'm', scheduleId: `s${number}`, runId: `r${number}`, ...more },
  }
}

function counts(events: ReturnType<typeof event>[]) {
  return addToDigest(EMPTY_DIGEST, events).groups.map(({ kind, count }) => [kind, count])
}

test('a schedule counts once, listed or not', () => {
  const failures = range(30).map((number) => event('first_failure', number))
  const [group] = addToDigest(addToDigest(EMPTY_DIGEST, failures), failures).groups
  expect(group?.count).toBe(30)
  expect(group?.items).toHaveLength(MAX_LISTED)
})

test('each waiting run counts, even of one schedule', () => {
  const waiting = ['a', 'b'].map((runId) => event('approval_waiting', 1, { runId }))
  expect(counts(waiting)).toEqual([['approval_waiting', 2]])
})

test('trouble comes first, and a recovery that did not last is dropped', () => {
  const events = [event('recovered', 1), event('recovered', 2), event('first_failure', 1)]
  expect(counts(events)).toEqual([
    ['first_failure', 1],
    ['recovered', 1],
  ])
  expect(counts([event('capability_back', 1), event('capability_withdrawn', 1)])).toEqual([['capability_withdrawn', 1]])
})

test('the size of the batches makes no difference', () => {
  const anyEvent = fc.tuple(fc.constantFrom(...ALERT_KINDS), fc.nat(25)).map(([kind, number]) => event(kind, number))
  fc.assert(
    fc.property(
      fc.array(anyEvent, { maxLength: 300, size: 'max' }),
      fc.integer({ min: 1, max: 40 }),
      (events, size) => {
        expect(chunk(events, size).reduce(addToDigest, EMPTY_DIGEST)).toEqual(addToDigest(EMPTY_DIGEST, events))
      },
    ),
    { seed: 1, numRuns: 50 },
  )
})

test('a message waits two quiet minutes, and ten at most', () => {
  const opened = new Date('2027-03-01T09:00:00Z')
  const closing = (minutes: number) => closingTime(opened, later(opened, minutes * MINUTE)).getUTCMinutes()
  expect([0, 3, 9].map(closing)).toEqual([2, 5, 10])
})

test('narrowing drops what is hidden, and no longer counts the unlisted', () => {
  const { groups } = addToDigest(EMPTY_DIGEST, [
    ...range(30).map((n) => event('first_failure', n)),
    event('recovered', 1),
  ])
  expect(narrowTo(groups, () => true)).toEqual(groups)
  expect(narrowTo(groups, ({ name }) => name === 'S2')).toMatchObject([{ count: 1, items: [{ name: 'S2' }] }])
})
