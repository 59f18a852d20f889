import { HOUR, MINUTE } from '@/lib/base/time'
import { countRuns, nextRun, walkRuns } from '@/lib/cron/next'
import { firesOn, type Pattern, patternOf } from '@/lib/cron/pattern'
import type { CronTiming } from '@/lib/cron/read'
import { paceOfDays, type Series } from './series'
import type { WorkingDays } from './working-days'

/** An expression has the same times on each of its days, so moving its slots only changes which days those are. */
export function cronSeries(timing: CronTiming, working: WorkingDays | null): Series {
  const { cron, timezone } = timing

  // An expression is read only when it is needed, since most questions about a next slot have a cached answer.
  function read(): Pattern {
    const written = patternOf(cron)
    if (!working) return written
    const days = (day: number): boolean =>
      working.sourcesOf(day).some((source) => firesOn(written, source, working.isWorking))
    return { ...written, days }
  }

  return {
    walk: (after, through) => walkRuns(read(), timezone, after, through),
    count: (after, through) => countRuns(read(), timezone, after, through),
    next: working ? undefined : (after) => nextRun(timing, new Date(after))?.getTime(),
    pace(now) {
      const pattern = read()
      const times = pattern.hour.values.flatMap((hour) =>
        pattern.minute.values.map((minute) => hour * HOUR + minute * MINUTE),
      )
      return paceOfDays(times, (day) => firesOn(pattern, day), now)
    },
  }
}
