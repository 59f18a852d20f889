import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config'
import { findPostgres } from './test/postgres.ts'
import { UNOPTIMISED_WASM } from './test/wasm-flags.ts'

const FOLDERS = '{app,bench,bin,components,examples,lib,messages,test}'

/**
 * A test costs about three times as much on the embedded database, so `npm test` runs these on PostgreSQL alone.
 * The model test, the role table and the browser tests take the same code through the embedded one.
 */
const SLOW_ON_EMBEDDED = [
  '{examples,lib/kit,lib/drivers/supervaizer,lib/subjects/people,lib/workflows/notifications}/**/*.db.test.ts',
  'lib/api/{malformed,rest,stale-edits}.db.test.ts',
  'lib/drivers/builtin/{driver,model,toolbox*}.db.test.ts',
  'lib/engine/{faults,jobs,slots}.db.test.ts',
  'lib/subjects/runs/guards.db.test.ts',
  'lib/subjects/schedules/{forecast,preview,sizing,start-form}.db.test.ts',
  'lib/workflows/config/apply.db.test.ts',
  'lib/workflows/registration/{events,register,update,usage}.db.test.ts',
  'lib/workflows/reports/timeline.db.test.ts',
]

/** Files named *.db.test.ts run on both databases, and *.embedded.test.ts or *.postgres.test.ts on that one. */
function databaseProject(name: 'embedded' | 'postgres', exclude: string[] = []): TestProjectInlineConfiguration {
  const include = [`${FOLDERS}/**/*.{db,${name}}.test.ts`]
  return {
    extends: true,
    test: { name, include, exclude: ['**/node_modules/**', ...exclude], globalSetup: `test/setup-${name}.ts` },
  }
}

function postgresProjects(): TestProjectInlineConfiguration[] {
  if (findPostgres()) return [databaseProject('postgres')]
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
      databaseProject('embedded', process.env.SKIP_SLOW_ON_EMBEDDED && findPostgres() ? SLOW_ON_EMBEDDED : []),
      ...postgresProjects(),
    ],
  },
})
