import { setTimeout as sleep } from 'node:timers/promises'
import { countBy, random, randomInt, range } from 'es-toolkit'
import { SECOND } from '@/lib/base/time'
import { LOOK_AHEAD_MS } from '@/lib/engine/timing'
import type { ChaosNode } from './node'

const MOST_KILLS_PER_SLOT = 10
const SHARE_OF_KILLS_IN_START_UP = 0.55
const LONGEST_SUSPENSION_MS = 20 * SECOND
/** The slots take turns: a node is suspended at one, has its connections silenced at the next, and then only killed. */
const SLOTS_PER_CYCLE = 3

export interface Strike {
  kind: 'kill' | 'suspension' | 'silence'
  at: number
  afterSlotMs: number
  /** False for a kill in the middle of start-up. */
  armed: boolean
}

const sleepUntil = (instant: number): Promise<void> => sleep(Math.max(0, instant - Date.now()))

/** Mostly while the burst is claimed and sent, and otherwise while it is planned. */
function firstMoment(slot: number): number {
  return slot + (Math.random() < 0.75 ? random(-0.3 * SECOND, SECOND) : random(-LOOK_AHEAD_MS - SECOND, 0))
}

/** Strikes the nodes around the slot, and then again while they start up or recover. */
export async function strikeAround(slot: number, periodMs: number, nodes: ChaosNode[]): Promise<Strike[]> {
  // The second half of the period is calm, so that the next slot finds nodes that are running.
  const calmAt = slot + periodMs / 2
  const shares = countBy(range(MOST_KILLS_PER_SLOT), () => randomInt(nodes.length))
  const victim = nodes[randomInt(nodes.length)]
  const turn = (slot / periodMs) % SLOTS_PER_CYCLE
  const strikes: Strike[] = []
  const moment = (): Pick<Strike, 'at' | 'afterSlotMs'> => ({ at: Date.now(), afterSlotMs: Date.now() - slot })

  async function strike(node: ChaosNode, share: number): Promise<void> {
    await Promise.all([node.armed(), sleepUntil(firstMoment(slot))])
    if (node === victim && turn === 1 && node.silence) {
      strikes.push({ kind: 'silence', ...moment(), armed: true })
      // It is not killed, since it must get over this by itself.
      return node.silence()
    }
    if (node === victim && turn === 0) {
      strikes.push({ kind: 'suspension', ...moment(), armed: true })
      await node.suspend(random(SECOND, LONGEST_SUSPENSION_MS))
      await sleep(random(3 * SECOND))
    }
    for (let left = share; left > 0 && Date.now() < calmAt; left--) {
      strikes.push({ kind: 'kill', ...moment(), armed: await node.kill() })
      if (Math.random() >= SHARE_OF_KILLS_IN_START_UP) await node.armed()
      await sleep(random(3 * SECOND))
    }
    await node.armed()
  }

  await Promise.all(nodes.map((node, index) => strike(node, shares[index] ?? 0)))
  return strikes
}
