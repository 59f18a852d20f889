import type { Studio } from '@/lib/context/studio'
import { readRegistration } from '@/lib/protocol/registration'
import { lockAgents } from '@/lib/subjects/agents/lock'

/**
 * Gives agents what their stored registration declared and an older Studio did not read. A migration cannot, since the
 * body is sealed. Whether an agent may be scheduled is left as it is.
 */
export async function readRegistrationsAgain(studio: Studio): Promise<void> {
  const { db, log } = studio
  for (const { id } of await db.registration.findMany({ where: { readAgain: true }, select: { id: true } })) {
    await readAgain(studio, id).catch((err: unknown) =>
      log.warn({ err, registrationId: id }, 'A stored registration could not be read again'),
    )
  }
}

async function readAgain({ db, secrets }: Studio, id: string): Promise<void> {
  const { sealedBody, workspaceId } = await db.registration.findUniqueOrThrow({ where: { id } })
  const { agents } = readRegistration(JSON.parse(secrets.open(sealedBody)))
  const offering = agents.filter(({ offersOutputs }) => offersOutputs).map(({ slug }) => slug)
  await db.$transaction(async (tx) => {
    const own = await tx.agent.findMany({ where: { workspaceId, registrationId: id }, select: { id: true } })
    await lockAgents(
      tx,
      own.map((agent) => agent.id),
    )
    await tx.$executeRaw`
      UPDATE agents SET "offersOutputs" = (slug = ANY(${offering}::text[]))
      WHERE "workspaceId" = ${workspaceId}::uuid AND "registrationId" = ${id}::uuid`
    await tx.registration.update({ where: { id }, data: { readAgain: false }, select: { id: true } })
  })
}
