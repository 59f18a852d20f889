import type { Prisma, PrismaClient } from './generated/client'

export * from './generated/client'

export type Db = PrismaClient

/** The client inside `db.$transaction`. A `Db` is accepted wherever a `Tx` is. */
export type Tx = Prisma.TransactionClient
