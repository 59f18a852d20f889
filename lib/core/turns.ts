/** A burst shares this many connections to an origin, which is far cheaper for both ends than one each. */
export const SHARED_CONNECTIONS = 64

// A request stops counting among them once it is plainly slow, so that slow answers hold no other request back.
const SLOW_AFTER_MS = 25
const SLOW_WHEN_OVERTAKEN_BY = 2 * SHARED_CONNECTIONS

/** Makes a request when its turn comes. Thousands may wait, so nothing is built for one until then. */
export type InTurn<Result> = (request: () => Promise<Result>) => Promise<Result>

interface Turn<Result> {
  number: number
  request(): Promise<Result>
  resolve(result: Result): void
  reject(error: unknown): void
  next: Turn<Result> | undefined
}

export function createTurns<Result>(): InTurn<Result> {
  const underWay = new Set<number>()
  // A linked list, since shifting a long array moves all of it.
  let first: Turn<Result> | undefined
  let last: Turn<Result> | undefined
  let count = 0
  let watching = false

  function advance(): void {
    while (first && underWay.size < SHARED_CONNECTIONS) {
      const turn = first
      first = turn.next
      turn.next = undefined
      begin(turn)
    }
    if (!first) last = undefined
    else if (!watching) watch(first.number)
  }

  async function begin({ number, request, resolve, reject }: Turn<Result>): Promise<void> {
    underWay.add(number).delete(number - SLOW_WHEN_OVERTAKEN_BY)
    try {
      resolve(await request())
    } catch (error) {
      reject(error)
    }
    // undici frees the connection in an immediate; a request let in sooner would open another.
    setImmediate(end, number)
  }

  function end(number: number): void {
    if (underWay.delete(number)) advance()
  }

  function watch(firstWaiting: number): void {
    watching = true
    // Answers that came while this process was busy are read first, as they were not slow.
    setTimeout(() => setImmediate(passOverSlow, firstWaiting), SLOW_AFTER_MS)
  }

  function passOverSlow(firstWaiting: number): void {
    watching = false
    for (const number of underWay) if (number < firstWaiting) underWay.delete(number)
    advance()
  }

  return (request) =>
    new Promise((resolve, reject) => {
      const turn = { number: count++, request, resolve, reject, next: undefined }
      if (first && last) last.next = turn
      else first = turn
      last = turn
      advance()
    })
}
