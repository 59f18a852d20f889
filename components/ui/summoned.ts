import { createContext } from 'react'

/** Opens the form dialog inside it at once, without its button. The value is called when that dialog closes. */
export const Summoned = createContext<(() => void) | null>(null)
