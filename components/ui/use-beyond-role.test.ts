import { NextIntlClientProvider } from 'next-intl'
import { createElement } from 'react'
import { renderToString } from 'react-dom/server'
import { expect, test } from 'vitest'
import { type Actor, adminOnly, whyNotWrite } from '@/lib/base/actor'
import { inWords } from '@/lib/base/refusal'
import { whyNotAsOwner } from '@/lib/subjects/access/missions'
import { en } from '@/messages/en'
import { fr } from '@/messages/fr'
import { useBeyondRole } from './use-beyond-role'

test.each(['en', 'fr'] as const)('the refusals that the server gives for a role are recognised in %s', (locale) => {
  const [viewer, member] = [{ role: 'viewer' } as Actor, { role: 'member' } as Actor]
  const reasons = [whyNotWrite(viewer), adminOnly(member), whyNotAsOwner(member, false), null]
  function Verdicts(): string {
    const isBeyondRole = useBeyondRole()
    return reasons.map((reason) => isBeyondRole(inWords(reason, locale))).join()
  }
  const props = { locale, timeZone: 'UTC', messages: { en, fr }[locale], children: createElement(Verdicts) }
  expect(renderToString(createElement(NextIntlClientProvider, props))).toBe('true,true,false,false')
})
