import { DAY, HOUR } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'

const SERVERS_PER_ROUND = 200

/**
 * Refreshes each grant once a day. An unused refresh token may expire between the runs of a monthly schedule, and a
 * revoked one is better found before a run needs it.
 */
export const keepAuthorized: PeriodicTask = {
  name: 'keep-authorized',
  everyMs: HOUR,
  async run(studio, stopping) {
    const { db, clock, log } = studio
    await db.toolServerSignIn.deleteMany({ where: { expiresAt: { lte: clock.now() } } })
    const idle = await db.toolServer.findMany({
      where: { grantedAt: { lte: new Date(clock.now().getTime() - DAY) } },
      select: { id: true, sealedGrant: true, grantedAt: true },
      // Those that cannot be refreshed sink to the end, and so hold up no other.
      orderBy: { grantedAt: 'desc' },
      take: SERVERS_PER_ROUND,
    })
    if (idle.length === 0) return
    const [{ openGrant, replaceGrant }, { ageOf }] = await Promise.all([import('./refresh'), import('./tokens')])
    for (const { id, sealedGrant, grantedAt } of idle) {
      if (stopping?.aborted) return
      if (!sealedGrant || !grantedAt) continue
      const grant = openGrant(studio, sealedGrant)
      if (!grant.tokens.refresh_token && ageOf(grant, grantedAt, clock.now()) !== 'expired') continue
      await replaceGrant(studio, id, sealedGrant).catch(() =>
        log.warn({ toolServerId: id }, 'A token could not be refreshed'),
      )
    }
  },
}
