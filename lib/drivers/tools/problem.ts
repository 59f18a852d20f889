import type { Phrase } from '@/lib/base/phrase'

/** A fault whose cause can be told better than by its code. */
export class ToolServerProblem extends Error {
  constructor(readonly phrase: Phrase) {
    super(phrase.key)
  }
}
