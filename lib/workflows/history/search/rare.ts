/** Says for each set of clauses whether one run matches them all. */
type AreMatched = (sets: string[][]) => Promise<boolean[]>

/** With this many clauses or fewer, narrowing them down saves less than it costs. */
const FEW_CLAUSES = 4

/**
 * A few of a search's clauses that no run of a sample matches together, or none if there are no such few. Every common
 * word costs a look at its runs in each block, so testing these first spares most of that work.
 */
export async function findRare(all: string[], areMatched: AreMatched): Promise<string[]> {
  if (all.length < 2) return []
  const alone = await areMatched(all.map((clause) => [clause]))
  const absent = all.filter((_, index) => !alone[index])
  if (absent.length > 0 || all.length <= FEW_CLAUSES) return absent
  if ((await areMatched([all]))[0]) return []
  // The words are all there, but never in one run. Each clause that is not needed for that is dropped.
  let rare = all
  for (const clause of all) {
    const others = rare.filter((each) => each !== clause)
    if (!(await areMatched([others]))[0]) rare = others
  }
  return rare.length < all.length ? rare : []
}
