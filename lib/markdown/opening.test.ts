import { expect, test } from 'vitest'
import { openingOf } from './opening'

test.each([
  ['# Digest\n\n**Three** tickets:\n\n- Login\n- Billing', 'Digest', 'Three tickets: Login · Billing'],
  ['Done.\n\n## Details\n\n---\n\n> Fine', null, 'Done. Details · Fine'],
  ['| City | Sales |\n|---|---|\n| Lyon | 4 |', null, 'City, Sales · Lyon, 4'],
  ['See [the report](https://example.com/a), due ~~today~~ Friday', null, 'See the report, due Friday'],
  ['Disk: 80%\nMemory: 31%', null, 'Disk: 80% · Memory: 31%'],
  ['<script>alert(1)</script>', null, '<script>alert(1)</script>'],
  ['{"count":2}', null, '{ "count": 2 }'],
  ['😀'.repeat(300), null, `${'😀'.repeat(279)}…`],
])('the opening of %j', (source, heading, text) => {
  expect(openingOf(source)).toEqual({ heading, text })
})
