import { useMessages } from 'next-intl'

/**
 * Tells whether a control is blocked by the reader's role, in which case it is left out. Any other reason can pass or
 * be dealt with, so that control stays and gives it. Views give reasons in words, from these same messages.
 */
export function useBeyondRole(): (reason: string | null | undefined) => boolean {
  const { adminOnly, readOnly } = useMessages().errors
  return (reason) => reason === adminOnly || reason === readOnly
}
