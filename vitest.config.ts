import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'
import { findPostgres } from './test/postgres.ts'
import { UNOPTIMISED_WASM } from './test/wasm-flags.ts'

const FOLDERS = '{app,bench,bin,components,examples,lib,messages,test}'

/**
 * A test costs about three times as much on the embedded database. So `npm test` runs every test on PostgreSQL, and
 * repeats only those for which the database makes a difference. The browser tests also use the embedded one.
 */
const REPEATED_ON_EMBEDDED = [
  'lib/{cli,db,server,workflows/history,workflows/operations}/**/*.db.test.ts',
  'lib/drivers/builtin/journal.db.test.ts',
  'lib/engine/model.db.test.ts',
  'lib/workflows/reports/{overview,totals,usage/usage}.db.test.ts',
]

const ON_EITHER_DATABASE = [`${FOLDERS}/**/*.db.test.ts`]

/** Files named *.db.test.ts can run on both databases, and *.embedded.test.ts or *.postgres.test.ts on that one. */
function databaseProject(name: 'embedded' | 'postgres', shared: string[]): TestProjectInlineConfiguration {
  const include = [`${FOLDERS}/**/*.${name}.test.ts`, ...shared]
  return { extends: true, test: { name, include, globalSetup: `test/setup-${name}.ts` } }
}

function postgresProjects(): TestProjectInlineConfiguration[] {
  if (findPostgres()) return [databaseProject('postgres', ON_EITHER_DATABASE)]
  const missing = 'The PostgreSQL server programs are not installed'
  if (process.env.CI) throw new Error(`${missing}, and CI must not skip their tests.`)
  console.warn(`${missing}, so database tests run on the embedded database only.`)
  return []
}

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // Tests mostly wait on a database, so no core is kept free.
    maxWorkers: '100%',
    // Loading Studio costs more than most test files do, so the files of one worker share their modules.
    // A test must therefore leave no global changed. Spies and stubs are undone for it.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    execArgv: UNOPTIMISED_WASM,
    // Tests call only their own servers, whatever proxy the machine has.
    env: { no_proxy: '*' },
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [`${FOLDERS}/**/*.test.{ts,tsx}`],
          exclude: ['**/node_modules/**', '**/*.{db,embedded,postgres}.test.ts'],
        },
      },
      databaseProject(
        'embedded',
        process.env.FEW_ON_EMBEDDED && findPostgres() ? REPEATED_ON_EMBEDDED : ON_EITHER_DATABASE,
      ),
      ...postgresProjects(),
    ],
  },
})
