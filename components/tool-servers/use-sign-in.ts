import { useOperation } from '@/components/data/use-operation'

interface SignIn {
  begin(): Promise<void>
  pending: boolean
}

/** Sends the admin to a server's authorisation page. `newTab` keeps this page, and what was typed into it. */
export function useSignIn(id: string, newTab = false): SignIn {
  const { run, pending } = useOperation('beginToolServerSignIn')

  async function begin(): Promise<void> {
    // A browser opens a tab only during the click, before the address is known.
    const tab = newTab ? window.open() : window
    const signIn = await run({ id })
    if (!tab) return
    if (newTab) tab.opener = null
    if (signIn) tab.location.assign(signIn.url)
    else if (newTab) tab.close()
  }

  return { begin, pending }
}
