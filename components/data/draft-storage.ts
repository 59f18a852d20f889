import { attempt } from 'es-toolkit'
import { useViewer } from '@/components/frame/viewer'
import { useWorkspace } from './use-workspace'

/** JSON would write a number that could not be read as null, which is a valid choice in many fields. */
const NOT_A_NUMBER = '\u0000NaN'

/** Where the browser keeps this person's draft of that name. */
export function useDraftKey(name: string): string {
  return `${name} ${useViewer().id} ${useWorkspace()}`
}

export function storedText(key: string): string | null {
  return attempt(() => localStorage.getItem(key))[1]
}

export function parseDraft<Draft>(text: string | null): Draft | null {
  return attempt(() => JSON.parse(text ?? 'null', (_, value) => (value === NOT_A_NUMBER ? Number.NaN : value)))[1]
}

/** Null removes the draft. Returns false if the browser's storage is full or turned off. */
export function storeDraft(key: string, draft: object | null): boolean {
  const text = draft && JSON.stringify(draft, (_, value) => (Number.isNaN(value) ? NOT_A_NUMBER : value))
  const [error] = attempt(() => (text ? localStorage.setItem(key, text) : localStorage.removeItem(key)))
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent('storage', { key }))
  return !error
}
