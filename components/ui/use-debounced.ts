import { debounce } from 'es-toolkit'
import { useEffect, useRef, useState } from 'react'

const TYPING_PAUSE_MS = 200

/** Calls the latest `callback` once typing pauses, and not after the component has gone. */
export function useDebounced<Value>(callback: (value: Value) => void): (value: Value) => void {
  const latest = useRef(callback)
  const [debounced] = useState(() => debounce((value: Value) => latest.current(value), TYPING_PAUSE_MS))
  useEffect(() => {
    latest.current = callback
  })
  useEffect(() => debounced.cancel, [debounced])
  return debounced
}
