import { expect, test } from 'vitest'
import { matchesLoosely } from './loose-match'

test.each([
  ['Résumé des ventes', 'RESUME', true],
  ['Resume', 'résumé', true],
  ['Re\u0301sume\u0301s', 'resumes', true],
  ['Résumé des ventes', 'ventes  resu', true],
  ['Résumé des ventes', 'ventes achats', false],
  ['Œuvres', 'oeuvre', true],
  ['oeuvres', 'Œuvre', true],
  ['Straße', 'strasse', true],
  ['ОТЧЁТ', 'отчет', true],
  ['ΟΔΌΣ', 'οδος', true],
  ['週次レポート', 'レポ', true],
  ['주간 보고서', '보고', true],
  ['Sales (EU) 100%', '(eu) 0%', true],
  ['Sales', '.*', false],
  ['a\\b [c]', '\\b [', true],
  ['Anything', ' ', true],
])('%s, searched for “%s”: %s', (text, search, found) => {
  expect(matchesLoosely(text, search)).toBe(found)
})
