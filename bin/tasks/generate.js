// Writes the Prisma client. Naming any existing file as the schema engine keeps Prisma from downloading one.
import { runTool } from './run.js'

await runTool('prisma', ['generate', '--schema', 'prisma', '--no-hints'], {
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
})
