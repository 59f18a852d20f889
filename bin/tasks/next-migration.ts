import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { MIGRATIONS_DIR, migrationFiles } from '@/lib/db/migrate'
import { diffSchema } from '@/lib/db/schema-diff'

const name = process.argv[2] ?? ''
if (!/^[a-z0-9_]+$/.test(name)) {
  console.error('Name the migration in lower case, such as: npm run migration -- add_run_labels')
  process.exit(1)
}

const files = migrationFiles()
const sql = await diffSchema(files)
if (sql) {
  const file = join(MIGRATIONS_DIR, `${String(files.length + 1).padStart(4, '0')}_${name}.sql`)
  writeFileSync(file, `${sql.trimEnd()}\n`)
  console.log(`Wrote ${file}. Read it before you commit it.`)
} else {
  console.log('The migrations already match the schema.')
}
