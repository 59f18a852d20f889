import type { Studio } from '@/lib/context/studio'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import type { ToolServerRow } from './find'
import { auditOf } from './tool-servers'

/** Forgets the grant that this row holds, and tells the admins once. A newer grant is left alone. */
export function loseAuthorization({ db, clock }: Pick<Studio, 'db' | 'clock'>, server: ToolServerRow): Promise<void> {
  return db.$transaction(async (tx) => {
    const { id, workspaceId, sealedGrant } = server
    const { count } = await tx.toolServer.updateMany({
      where: { id, sealedGrant, authorization: 'connected' },
      data: { authorization: 'lost', sealedGrant: null, grantedAt: null },
    })
    if (count === 0) return
    await audit(tx, ENGINE, clock.now(), auditOf(server, 'authorization_lost'))
    await raiseAlerts(tx, clock.now(), [{ kind: 'authorization_lost', workspaceId, toolServerId: id }])
  })
}
