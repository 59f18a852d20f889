import { AsyncLocalStorage } from 'node:async_hooks'
import { once } from 'es-toolkit'
import { Dispatcher, getGlobalDispatcher, setGlobalDispatcher } from 'undici'
import { createGuardedAgent } from './guarded-agent'
import { readProxies } from './proxies'

const chosen = new AsyncLocalStorage<Dispatcher>()

const install = once(() => {
  const usual = getGlobalDispatcher()
  const dispatch: Dispatcher['dispatch'] = (options, handler) => (chosen.getStore() ?? usual).dispatch(options, handler)
  setGlobalDispatcher(Object.assign(new Dispatcher(), { dispatch }))
})

/** For a library that takes no `fetch` of ours. Its calls during `work`, and no others, use the environment's proxies. */
export async function throughProxies<Value>(work: () => Promise<Value>): Promise<Value> {
  if (!readProxies()) return work()
  install()
  const agent = createGuardedAgent({})
  try {
    return await chosen.run(agent, work)
  } finally {
    await agent.destroy()
  }
}
