import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** None of these asks anything of a company that runs the code unchanged for its own use. */
const ALLOWED = new Set([
  ...['0BSD', 'Apache-2.0', 'BlueOak-1.0.0', 'BSD-2-Clause', 'BSD-3-Clause', 'CC-BY-4.0', 'CC0-1.0', 'ISC'],
  ...['LGPL-3.0-or-later', 'MIT', 'MIT-0', 'MPL-2.0', 'PSF-2.0', 'Unlicense'],
])

/** These ask for more, so each is allowed only for the package in which it was read. */
const ALLOWED_FOR: Record<string, string> = {
  // Its holidays must be credited, as docs/days-off.md does, and shared alike by whoever publishes a changed list.
  'node_modules/date-holidays': '(ISC AND CC-BY-SA-4.0)',
}

interface LockFile {
  packages: Record<string, { license?: string }>
}

/** The packages that installing Studio brought into a project, and whose licence is not on the list. */
export function unapprovedLicences(project: string): string[] {
  const { packages }: LockFile = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'))
  return Object.entries(packages)
    .filter(([path]) => path !== '' && path !== 'node_modules/studio')
    .filter(([path, { license = 'none' }]) => !isAllowed(license) && ALLOWED_FOR[path] !== license)
    .map(([path, { license }]) => `${path}: ${license}`)
}

function isAllowed(expression: string): boolean {
  const choices = expression.replace(/[()]/g, '').split(' OR ')
  return choices.some((choice) => choice.split(' AND ').every((licence) => ALLOWED.has(licence)))
}
