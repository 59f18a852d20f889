import { setTimeout as sleep } from 'node:timers/promises'
import { median, range, round } from 'es-toolkit'
import { SECOND } from '@/lib/base/time'
import type { Contender, Load } from './contender'
import type { Use } from './meanwhile'
import { type Behaviour, type StandIn, startStandIn } from './stand-in'
import { cpuMs, memoryMb } from './usage'

const USED_AROUND_MS = 4 * SECOND

export interface BurstOptions extends Behaviour, Pick<Load, 'mixed' | 'history' | 'meanwhile'> {
  sizes: number[]
  rounds: number
}

interface Round {
  p50: number
  p99: number
  /** Starts that arrived, and those of them that came before their slot. */
  arrived: number
  early: number
}

export function agentsFor(size: number): number {
  return Math.ceil(size / 10)
}

/** Prints each round as it ends, then the medians and their ratio to the fastest durable peer's. */
export async function measureBursts(contenders: Contender[], options: BurstOptions): Promise<void> {
  for (const size of options.sizes) {
    const results = []
    for (const contender of contenders) results.push({ contender, ...(await measure(contender, size, options)) })
    const best = Math.min(...results.filter(({ contender }) => contender.durablePeer).map(({ p99 }) => p99))
    console.log(`\nN = ${size}: lateness in ms, median of ${options.rounds} rounds`)
    console.table(
      results.map(({ contender: { name }, ...figures }) => ({
        name,
        ...figures,
        ratio: round(figures.p99 / best, 2) || '',
      })),
    )
  }
}

async function measure(
  contender: Contender,
  size: number,
  options: BurstOptions,
): Promise<{ p50: number; p99: number; peakMb: number }> {
  const { name, periodMs, warmUpMs } = contender
  const standIn = await startStandIn(options)
  const running = await contender.start({ ...options, size, agents: agentsFor(size), standInUrl: standIn.url })
  try {
    const firstSlot = Math.ceil((Date.now() + warmUpMs + (running.prepare ? periodMs / 2 : 0)) / periodMs) * periodMs
    const rounds: Round[] = []
    for (const index of range(options.rounds)) {
      const expected = options.hangs ? size * 0.9 : size
      const slot = firstSlot + index * periodMs
      await running.prepare?.(slot)
      const cpuBefore = cpuMs(running.pid)
      const [measured, waits] = await Promise.all([
        watch(standIn, slot, periodMs, expected),
        running.use && keepUsing(running.use, slot),
      ])
      const usage = { cpuMs: cpuMs(running.pid) - cpuBefore, memoryMb: memoryMb(running.pid, 'now') }
      console.log(
        JSON.stringify({
          name,
          size,
          round: index + 1,
          ...measured,
          ...waits,
          ...usage,
          queueBytes: await running.queueBytes?.(),
        }),
      )
      rounds.push(measured)
    }
    const middle = (which: 'p50' | 'p99'): number => median(rounds.map((each) => each[which]))
    return { p50: middle('p50'), p99: middle('p99'), peakMb: memoryMb(running.pid, 'peak') }
  } finally {
    await running.stop()
    standIn.stop()
  }
}

/** From before the guards are checked until the answers are stored. */
async function keepUsing(use: Use, slot: number): Promise<{ usualWaitMs: number; longestWaitMs: number }> {
  await sleep(slot - USED_AROUND_MS - Date.now())
  const waits: number[] = []
  while (Date.now() < slot + USED_AROUND_MS) {
    const asked = Date.now()
    await use()
    waits.push(Date.now() - asked)
  }
  return { usualWaitMs: median(waits), longestWaitMs: Math.max(...waits) }
}

/** A start that never arrives counts as infinitely late. */
async function watch(standIn: StandIn, slot: number, periodMs: number, expected: number): Promise<Round> {
  await sleep(slot - SECOND - Date.now())
  await standIn.take()
  do await sleep(1.5 * SECOND)
  while ((await standIn.count()) < expected && Date.now() < slot + periodMs - 3 * SECOND)
  const late = (await standIn.take()).map((at) => at - slot)
  const quantile = (share: number): number => late[Math.ceil(expected * share) - 1] ?? Number.POSITIVE_INFINITY
  return { p50: quantile(0.5), p99: quantile(0.99), arrived: late.length, early: late.filter((ms) => ms < 0).length }
}
