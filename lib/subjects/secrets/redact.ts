import { cloneDeepWith, isPlainObject, sortBy } from 'es-toolkit'
import { hiderOf } from './hide'

/** One value that a secret has, or had. */
export interface SecretValue {
  id: string
  value: string
}

/** Takes a mission's secrets out of what its agents say. */
export interface Redaction {
  /** For a driver's answer, a report or a form. */
  said<Said>(said: Said): Said
  /** For JSON that is stored only to go back to the agent. Each value leaves a mark, from which `restore` puts it back. */
  held<Held>(held: Held): Held
  restore<Held>(held: Held): Held
}

/** Studio acts on the words under these keys, so a secret that happens to be such a word must not change them. */
const OWN_KEYS = ['kind', 'cause', 'reason', 'status', 'type']
const OWN_WORD = /^[a-z_]{1,20}$/
/** Under these keys an agent writes any JSON, so a key or a number may be a secret too. */
const FREE_KEYS = ['metadata', 'default', 'arguments']
/** The references of outputs, which go back to the agent when their content is loaded. */
const HELD_KEY = 'outputs'

const MARK = /\[redacted:([\da-f-]{36})\]/g

export function redactionOf(secrets: SecretValue[]): Redaction {
  const hide = hiderOf(secrets.map(({ value }) => value))
  const longestFirst = sortBy(secrets, [({ value }) => -value.length])

  function mark(text: string): string {
    const marked = longestFirst.reduce((rest, { id, value }) => rest.replaceAll(value, `[redacted:${id}]`), text)
    // The odd parts are the marks' ids.
    return marked
      .split(MARK)
      .map((part, index) => (index % 2 === 1 && secretOf(part) ? `[redacted:${part}]` : hide(part)))
      .join('')
  }

  const secretOf = (id: string): string | undefined => secrets.find((secret) => secret.id === id)?.value

  function free(value: unknown, change: (text: string) => string): unknown {
    if (typeof value === 'string') return change(value)
    if (typeof value === 'number') return hide(String(value)) === String(value) ? value : hide(String(value))
    if (Array.isArray(value)) return value.map((item) => free(item, change))
    if (!isPlainObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [hide(key), free(item, change)]))
  }

  const said = <Said>(words: Said): Said =>
    cloneDeepWith(words, (value, key) => {
      if (key === HELD_KEY) return free(value, mark)
      if (FREE_KEYS.includes(String(key))) return free(value, hide)
      if (typeof value !== 'string') return undefined
      return OWN_KEYS.includes(String(key)) && OWN_WORD.test(value) ? value : hide(value)
    })

  return {
    said,
    held: (held) => free(held, mark) as typeof held,
    restore: (held) =>
      cloneDeepWith(held, (value) =>
        typeof value === 'string' ? value.replace(MARK, (written, id) => secretOf(id) ?? written) : undefined,
      ),
  }
}
