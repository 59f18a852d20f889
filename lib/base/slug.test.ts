import { expect, test } from 'vitest'
import { slugify } from './slug'

test.each([
  ['R&D Lab', 'r-d-lab'],
  ['L’équipe de Straße', 'l-equipe-de-strasse'],
  ['Пользователи Acme', 'polzovateli-acme'],
  ['Ομάδα', 'omada'],
  ['深圳 2', 'shenzhen-2'],
  ['서울', 'seoul'],
  ['🚀 !', ''],
  ['Twenty-three letters is a lot', 'twenty-three-letters-is'],
])('%s becomes “%s”', (name, slug) => {
  expect(slugify(name, 24)).toBe(slug)
})
