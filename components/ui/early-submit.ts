/** Runs inline, before the page's other scripts have loaded. `Form` sends what it marks once they have. */
export const MARK_EARLY_SUBMITS = "addEventListener('submit',(event)=>{event.target.wasSubmitted=true},true)"

/** True once for each marked form. */
export function takeEarlySubmit(form: HTMLFormElement): boolean {
  const { wasSubmitted } = form
  form.wasSubmitted = false
  return wasSubmitted === true
}
