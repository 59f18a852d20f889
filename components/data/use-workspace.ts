import { useParams } from 'next/navigation'

/** The slug in the address. */
export function useWorkspace(): string {
  return useParams<{ workspace: string }>().workspace
}
