import type { en } from '@/messages/en'

// How each field of an audit entry is read. Its label is in messages, under `audit.fields`.

type Messages = typeof en

/** Left out, since the entry's subject already says it. */
export const HIDDEN_FIELDS = new Set(['scheduleId', 'requestId'])

/** studio.yaml's names for fields that have another elsewhere. Its other dotted names end in the usual one. */
export const FILE_NAMES = new Map([
  ['permissions.trigger', 'triggerRoles'],
  ['approval.mode', 'approvalMode'],
  ['approval.required', 'approvalRequired'],
  ['approval.expirySeconds', 'approvalExpirySeconds'],
  ['approval.escalateAfterSeconds', 'approvalEscalateSeconds'],
  ['a2a.origin', 'address'],
  ['a2a.cardUrl', 'url'],
  ['a2a', 'connection'],
  ['http', 'connection'],
])

/** Fields whose text is shown as it was written. The text of any other is a code, which needs words. */
export const TEXT_FIELDS = new Set([
  'address',
  'admin',
  'agent',
  'allowedTools',
  'approvalRequired',
  'code',
  'description',
  'displayName',
  'email',
  'emails',
  'host',
  'invitedBy',
  'issuedBy',
  'model',
  'name',
  'note',
  'owner',
  'owners',
  'provider',
  'server',
  'slug',
  'timezone',
  'toolServers',
  'tools',
  'version',
])

/** Fields whose keys and values are all someone's own, such as a tool's arguments. */
export const FREE_FIELDS = new Set(['arguments', 'input'])

/** Fields whose keys are names, each with a value of this other field. */
export const BY_NAME_FIELDS = new Map([
  ['prices', 'price'],
  ['mcpServers', 'connection'],
])

/** Fields that hold ids, which are read as the names of their things. */
export const ID_FIELDS = ['after', 'calendarIds', 'keyId', 'missionId', 'webhookIds'] as const

export const DOLLAR_FIELDS = new Set(['maxCostPerMonth', 'maxCostPerRun', 'tokenPrice', 'price'])

/** For each field that holds codes, their words. */
export function codesIn(messages: Messages): Record<string, Record<string, string>> {
  const { audit, ui, inbox, providers, agents } = messages
  const { values } = audit
  return {
    ...values,
    role: ui.role,
    triggerRoles: ui.role,
    kind: { ...values.kind, ...providers.kinds },
    format: inbox.webhooks.formats,
    mutedKinds: inbox.kind,
    reasoningEffort: agents.prompt.efforts,
    url: values.connection,
    headers: values.connection,
  }
}
