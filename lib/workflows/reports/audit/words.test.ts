import { expect, test } from 'vitest'
import { ROLES } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import type { JsonObject } from '@/lib/base/schemas'
import { Prisma } from '@/lib/db/client'
import * as enums from '@/lib/db/generated/enums'
import { UNSCHEDULABLE_REASONS } from '@/lib/protocol/capabilities'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import { DEFAULT_POLICIES } from '@/lib/subjects/schedules/policies'
import { agentFields } from '@/lib/workflows/config/entries'
import { BUILTIN_FIELDS } from '@/lib/workflows/registration/builtin'
import { unwordedIn } from '@/test/audit-words'
import { describeDetails } from './words'

const names = new Map([['k1', 'Laptop']])

function read(details: JsonObject, locale: Locale): string {
  return describeDetails(details, { locale, names })
    .map(
      ({ label, value }) => `${label}: ${value.map((part) => (typeof part === 'string' ? part : '<time>')).join('')}`,
    )
    .join('; ')
    .replace(/\s/g, ' ')
}

/** `agentFields` leaves out what is not set. */
function agentWithEverySetting(kind: string) {
  const columns = Object.values(Prisma.AgentScalarFieldEnum).map((column) => [column, ['set']])
  return {
    ...Object.fromEntries(columns),
    kind,
    enabled: false,
    approvalMode: 'selective',
    definition: { mcpServers: {} },
  }
}

test.each<[JsonObject, Locale, string]>([
  [{ role: { from: 'member', to: 'viewer' } }, 'fr', 'Rôle: Membre → Lecteur'],
  [{ keyId: { from: 'k0', to: 'k1' } }, 'en', 'Key: one that is deleted or not shared with you → Laptop'],
  [{ spreadSeconds: { from: 0, to: 5400 } }, 'en', 'Spread: 0 seconds → 90 minutes'],
  [{ every: '2w', holidays: 'DE-BY' }, 'fr', 'Intervalle: 2 semaines; Jours fériés: Allemagne (BY)'],
  [{ cron: '0 9 * * *', until: '2030-01-01T00:00:00.000Z' }, 'en', 'Repeat: At 09:00, every day; Until: <time>'],
  [{ 'approval.mode': { from: null, to: 'all' } }, 'en', 'Approval: none → for every run'],
  [{ 'mcpServers.a.b': { from: 'stored', to: 'changed' } }, 'en', 'MCP servers: a.b set → changed'],
  [{ prices: { gpt: { input: 1, output: 2 } } }, 'en', 'Prices: gpt Input $1.00 · Output $2.00'],
  [{ arguments: { role: 'member', constructor: 1200 } }, 'fr', 'Arguments: role member · constructor 1200'],
  [{ arguments: { to: { from: 'a', to: 'b' } } }, 'en', 'Arguments: to a → b'],
  [{ note: 'member', scheduleId: 'id', reason: null, input: {} }, 'en', 'Note: member; Input: changed'],
])('%j reads in %s as “%s”', (details, locale, text) => {
  expect(read(details, locale)).toBe(text)
})

test('a new field or code is noticed', () => {
  expect(unwordedIn([{ colour: 1 }, { role: 'king' }])).toEqual(['colour', 'role: king'])
})

// lib/api/access.db.test.ts checks what every operation really writes. An action with no words fails the type check.
test('every term of a schedule or an agent, and every code that one can hold, has words', () => {
  const { PauseReason, OverlapPolicy, MissedPolicy, OnDayOff, ApprovalMode, RequestKind } = enums
  const terms = [...Object.keys(DEFAULT_POLICIES), ...BUILTIN_FIELDS]
  const inFile = ['builtin', 'a2a', 'http'].flatMap((kind) => Object.keys(agentFields(agentWithEverySetting(kind))))
  const codes = {
    reason: [...UNSCHEDULABLE_REASONS, ...Object.values(PauseReason)],
    role: [...ROLES],
    overlap: Object.values(OverlapPolicy),
    missed: Object.values(MissedPolicy),
    onDayOff: Object.values(OnDayOff),
    approvalMode: Object.values(ApprovalMode),
    kind: Object.values(RequestKind),
    format: Object.values(enums.WebhookFormat),
    scope: Object.values(enums.WebhookScope),
    mutedKinds: [...ALERT_KINDS],
  }
  expect(unwordedIn([codes, ...[...terms, ...inFile].map((field) => ({ [field]: true }))])).toEqual([])
})
