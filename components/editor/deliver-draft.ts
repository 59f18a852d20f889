import type { Deliver } from '@/lib/subjects/schedules/deliver-schemas'

/** A schedule's `deliver` with its addresses as they were typed. The API accepts it as it is. */
export interface DeliverDraft extends Omit<Deliver, 'emails'> {
  emails: string
}

export const NO_RECIPIENTS: DeliverDraft = { emails: '', webhookIds: [], when: 'always' }

export function deliverDraftFrom(deliver: Deliver | null): DeliverDraft {
  return deliver ? { ...deliver, emails: deliver.emails.join(', ') } : NO_RECIPIENTS
}

export function hasRecipients({ emails, webhookIds }: DeliverDraft): boolean {
  return emails.trim() !== '' || webhookIds.length > 0
}
